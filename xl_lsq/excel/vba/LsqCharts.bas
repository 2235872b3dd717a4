' Drawing a chart that reports/plain.py describes.
Option Explicit
Option Private Module

Public Sub DrawChart(ByVal drawn As Chart, ByVal part As Collection, ByVal sheet As Worksheet)
    Dim allSeries As Collection
    Dim i As Long
    Set allSeries = part("series")
    With drawn
        ' A new chart may have taken series from the selection.
        Do While .SeriesCollection.Count > 0
            .SeriesCollection(1).Delete
        Loop
        .ChartType = IIf(part("is_scatter"), xlXYScatter, xlLineMarkers)
        For i = 1 To allSeries.Count
            DrawSeries .SeriesCollection.NewSeries, allSeries(i), part("is_scatter"), sheet
        Next i
        .HasTitle = True
        .ChartTitle.Text = part("title")
        .ChartTitle.Characters.Font.Size = 12
        DrawAxis .Axes(xlCategory), part("x"), part("gridline")
        DrawAxis .Axes(xlValue), part("y"), part("gridline")
        .HasLegend = part("has_legend")
        If Not part("has_legend") Then Exit Sub
        .Legend.Position = xlLegendPositionBottom
        For i = allSeries.Count To 1 Step -1
            If Not allSeries(i)("is_in_legend") Then .Legend.LegendEntries(i).Delete
        Next i
    End With
End Sub

Private Sub DrawSeries(ByVal drawn As Series, ByVal part As Collection, ByVal isScatter As Boolean, ByVal sheet As Worksheet)
    drawn.Name = part("name")
    drawn.Values = sheet.Range(part("y"))
    drawn.XValues = sheet.Range(part("x"))
    If part("is_line") Then
        drawn.ChartType = IIf(isScatter, xlXYScatterLinesNoMarkers, xlLine)
        drawn.Format.Line.ForeColor.RGB = part("colour")
        drawn.Format.Line.Weight = 2
    Else
        drawn.ChartType = IIf(isScatter, xlXYScatter, xlLineMarkers)
        If Not isScatter Then drawn.Format.Line.Visible = msoFalse
        drawn.MarkerStyle = xlMarkerStyleCircle
        drawn.MarkerSize = part("marker_size")
        drawn.MarkerBackgroundColor = part("colour")
        drawn.MarkerForegroundColor = part("colour")
    End If
End Sub

Private Sub DrawAxis(ByVal drawn As Axis, ByVal part As Collection, ByVal gridline As Long)
    drawn.HasTitle = True
    drawn.AxisTitle.Text = part("title")
    drawn.AxisTitle.Characters.Font.Bold = False
    drawn.TickLabelPosition = xlTickLabelPositionLow
    drawn.HasMajorGridlines = True
    drawn.MajorGridlines.Border.Color = gridline
    Select Case part("scale")
        Case "log"
            drawn.ScaleType = xlScaleLogarithmic
        Case "dates"
            drawn.CategoryType = xlTimeScale
            drawn.BaseUnit = xlDays
            If IsGiven(part("step")) Then
                drawn.MajorUnitScale = Switch(part("step_unit") = "days", xlDays, part("step_unit") = "months", xlMonths, True, xlYears)
            End If
        Case "labels"
            drawn.CategoryType = xlCategoryScale
    End Select
    If IsGiven(part("minimum")) Then drawn.MinimumScale = part("minimum")
    If IsGiven(part("maximum")) Then drawn.MaximumScale = part("maximum")
    If IsGiven(part("step")) And part("scale") = "labels" Then
        drawn.TickLabelSpacing = part("step")
        drawn.TickMarkSpacing = part("step")
    ElseIf IsGiven(part("step")) Then
        drawn.MajorUnit = part("step")
    End If
    If part("number_format") <> "General" Then drawn.TickLabels.NumberFormat = part("number_format")
End Sub
