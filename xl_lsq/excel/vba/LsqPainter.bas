' Painting the steps that painting.py lists, and taking them back.
Option Explicit
Option Private Module

Private steps As Variant
Private position As Long
Private newSheet As Worksheet
Private canvas As Range
Private oldWidths() As Double
Private newCharts As Collection

Public Sub Paint(ByVal sheet As Worksheet, ByRef answer As Variant)
    Set newSheet = Nothing
    Remember sheet.Range(answer(1))
    PaintOrUndo sheet, answer
End Sub

Public Sub PaintNewSheet(ByVal neighbour As Worksheet, ByVal title As String, ByRef answer As Variant)
    Dim sheetName As String
    If neighbour.Parent.ProtectStructure Then Refuse "This workbook's structure is protected: unprotect it on the Review tab first."
    sheetName = FreeSheetName(neighbour.Parent, title)
    Set newSheet = neighbour.Parent.Worksheets.Add(After:=neighbour)
    Set newCharts = New Collection
    newSheet.Name = sheetName
    ActiveWindow.DisplayGridlines = False
    PaintOrUndo newSheet, answer
End Sub

Private Function FreeSheetName(ByVal book As Workbook, ByVal title As String) As String
    Dim sheet As Object
    Dim taken As String
    Dim number As Long
    ' No sheet's name can hold a slash.
    For Each sheet In book.Sheets
        taken = taken & "/" & sheet.Name & "/"
    Next sheet
    FreeSheetName = title
    number = 1
    Do While InStr(1, taken, "/" & FreeSheetName & "/", vbTextCompare) > 0
        number = number + 1
        FreeSheetName = title & " " & number
    Loop
End Function

Private Sub PaintOrUndo(ByVal sheet As Worksheet, ByRef answer As Variant)
    Dim failure As String
    steps = answer
    position = 1
    failure = PaintSteps(sheet)
    steps = Empty
    If failure = "" Then Exit Sub
    UndoPainting
    Refuse "Nothing was written, because Excel refused a step: " & failure
End Sub

' Returns what went wrong, if anything did.
Private Function PaintSteps(ByVal sheet As Worksheet) As String
    On Error GoTo Failed
    Do While position < UBound(steps)
        PaintStep sheet, NextValue()
    Loop
    ' In a workbook on manual calculation, nothing else would.
    sheet.Calculate
    Exit Function
Failed:
    PaintSteps = Err.Description
End Function

' The cells were empty, but may have had formats. The add-in's own sheet keeps those.
Private Sub Remember(ByVal area As Range)
    Dim j As Long
    ThisWorkbook.Worksheets(1).Cells.Clear
    area.Copy ThisWorkbook.Worksheets(1).Range(area.Address)
    ThisWorkbook.Saved = True
    ReDim oldWidths(1 To area.Columns.Count)
    For j = 1 To area.Columns.Count
        oldWidths(j) = area.Columns(j).ColumnWidth
    Next j
    Set canvas = area
    Set newCharts = New Collection
End Sub

Public Sub UndoPainting()
    Dim frame As ChartObject
    Dim j As Long
    If Not newSheet Is Nothing Then
        Application.DisplayAlerts = False
        newSheet.Delete
        Application.DisplayAlerts = True
        Set newSheet = Nothing
        Set canvas = Nothing
        Exit Sub
    End If
    If canvas Is Nothing Then Refuse "There is nothing to undo."
    For Each frame In newCharts
        frame.Delete
    Next frame
    canvas.Clear
    ThisWorkbook.Worksheets(1).Range(canvas.Address).Copy canvas
    For j = 1 To canvas.Columns.Count
        canvas.Columns(j).ColumnWidth = oldWidths(j)
    Next j
    Set canvas = Nothing
End Sub

Private Function NextValue() As Variant
    position = position + 1
    NextValue = steps(position)
End Function

' Formula, unlike FormulaLocal, takes English names and commas in every locale.
Private Sub PaintStep(ByVal sheet As Worksheet, ByVal kind As String)
    Dim area As Range
    Set area = sheet.Range(NextValue())
    Select Case kind
        Case "width"
            SetWidth area.EntireColumn, NextValue()
        Case "style"
            PaintStyle area
        Case "fill"
            area.Formula = NextValue()
        Case "array"
            area.FormulaArray = NextValue()
        Case "list"
            PaintList area
        Case "chart"
            PaintChart area
    End Select
End Sub

' A column that holds something elsewhere is never narrowed.
Private Sub SetWidth(ByVal wholeColumn As Range, ByVal characters As Double)
    If characters > wholeColumn.ColumnWidth Or Application.WorksheetFunction.CountA(wholeColumn) = 0 Then
        wholeColumn.ColumnWidth = characters
    End If
End Sub

Private Sub PaintStyle(ByVal area As Range)
    Dim fillColour As Long
    area.NumberFormat = NextValue()
    area.HorizontalAlignment = IIf(NextValue() = "left", xlLeft, xlRight)
    area.WrapText = False
    area.Font.Bold = NextValue()
    area.Font.Color = NextValue()
    fillColour = NextValue()
    If fillColour >= 0 Then area.Interior.Color = fillColour
    If NextValue() Then area.Borders(xlEdgeTop).LineStyle = xlContinuous
End Sub

Private Sub PaintList(ByVal area As Range)
    Dim formulas() As Variant
    Dim i As Long
    ReDim formulas(1 To area.Rows.Count, 1 To 1)
    For i = 1 To UBound(formulas, 1)
        formulas(i, 1) = NextValue()
    Next i
    area.Formula = formulas
End Sub

Private Sub PaintChart(ByVal area As Range)
    Dim frame As ChartObject
    Dim seriesLeft As Long
    Set frame = area.Worksheet.ChartObjects.Add(area.Left, area.Top, area.Width, area.Height)
    newCharts.Add frame
    With frame.Chart
        ' A new chart may have taken series from the selection.
        Do While .SeriesCollection.Count > 0
            .SeriesCollection(1).Delete
        Loop
        .ChartType = xlXYScatter
        For seriesLeft = NextValue() To 1 Step -1
            PaintSeries .SeriesCollection.NewSeries, area.Worksheet
        Next seriesLeft
        .HasLegend = False
        .HasTitle = True
        .ChartTitle.Text = NextValue()
        .ChartTitle.Characters.Font.Size = 12
        PaintAxis .Axes(xlCategory)
        PaintAxis .Axes(xlValue)
    End With
End Sub

Private Sub PaintSeries(ByVal drawn As Series, ByVal sheet As Worksheet)
    Dim colour As Long
    Dim markerSize As Long
    drawn.Name = NextValue()
    drawn.Values = sheet.Range(NextValue())
    drawn.XValues = sheet.Range(NextValue())
    colour = NextValue()
    markerSize = NextValue()
    If markerSize = 0 Then
        drawn.ChartType = xlXYScatterLinesNoMarkers
        drawn.Format.Line.ForeColor.RGB = colour
        drawn.Format.Line.Weight = 2
    Else
        drawn.ChartType = xlXYScatter
        drawn.MarkerStyle = xlMarkerStyleCircle
        drawn.markerSize = markerSize
        drawn.MarkerBackgroundColor = colour
        drawn.MarkerForegroundColor = colour
    End If
End Sub

Private Sub PaintAxis(ByVal drawn As Axis)
    drawn.HasTitle = True
    drawn.AxisTitle.Text = NextValue()
    drawn.AxisTitle.Characters.Font.Bold = False
    drawn.TickLabelPosition = xlTickLabelPositionLow
    drawn.HasMajorGridlines = True
    drawn.MajorGridlines.Border.Color = NextValue()
End Sub
