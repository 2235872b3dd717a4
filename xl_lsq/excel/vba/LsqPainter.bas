' Painting the report that reports/plain.py describes, and taking it back.
Option Explicit
Option Private Module

Private newSheet As Worksheet
Private canvas As Range
Private oldWidths() As Double
Private newCharts As Collection

Public Sub Paint(ByVal source As Worksheet, ByVal report As Collection)
    Dim failure As String
    failure = TryToPaint(source, report)
    If failure = "" Then Exit Sub
    If Not (newSheet Is Nothing And canvas Is Nothing) Then UndoPainting
    Refuse "Nothing was written. " & failure
End Sub

' Returns what went wrong, if anything did.
Private Function TryToPaint(ByVal sheet As Worksheet, ByVal report As Collection) As String
    Dim part As Collection
    Set newSheet = Nothing
    Set canvas = Nothing
    Set newCharts = New Collection
    On Error GoTo Failed
    If IsGiven(report("new_sheet")) Then
        Set newSheet = sheet.Parent.Worksheets.Add(After:=sheet)
        Set sheet = newSheet
        sheet.Name = report("new_sheet")
        ActiveWindow.DisplayGridlines = False
        SetUpPage sheet, report("page")
    Else
        Remember sheet.Range(report("area"))
    End If
    For Each part In report("widths")
        SetWidth sheet.Columns(CLng(part("column"))), part("characters")
    Next part
    For Each part In report("cells")
        PaintCells sheet.Range(part("area")), part
    Next part
    For Each part In report("charts")
        ' A point short, or it would count as lying over the next row and column too.
        With sheet.Range(part("area"))
            newCharts.Add sheet.ChartObjects.Add(.Left, .Top, .Width - 1, .Height - 1)
        End With
        DrawChart newCharts(newCharts.Count).Chart, part, sheet
    Next part
    ' In a workbook on manual calculation, nothing else would.
    sheet.Calculate
    Application.EnableCancelKey = xlDisabled
    Exit Function
Failed:
    TryToPaint = FailureText(Err.Number, Err.Description)
End Function

' The cells were empty, but may have had formats. The add-in's own sheet keeps those.
Private Sub Remember(ByVal area As Range)
    Dim j As Long
    area.Copy ScratchSheet().Range(area.Address)
    ThisWorkbook.Saved = True
    ReDim oldWidths(1 To area.Columns.Count)
    For j = 1 To area.Columns.Count
        oldWidths(j) = area.Columns(j).ColumnWidth
    Next j
    Set canvas = area
End Sub

' The add-in's own sheet, emptied. What it kept for Undo is then gone.
Public Function ScratchSheet() As Worksheet
    Set canvas = Nothing
    ThisWorkbook.Worksheets(1).Cells.Clear
    Set ScratchSheet = ThisWorkbook.Worksheets(1)
End Function

Public Sub UndoPainting()
    Dim frame As ChartObject
    Dim j As Long
    If Not newSheet Is Nothing Then
        Application.DisplayAlerts = False
        newSheet.Delete
        Application.DisplayAlerts = True
        Set newSheet = Nothing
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

' PageSetup fails on a computer with no printer, where the report is still wanted.
Private Sub SetUpPage(ByVal sheet As Worksheet, ByVal page As Collection)
    On Error GoTo NoPrinter
    With sheet.PageSetup
        .PrintArea = page("area")
        .Orientation = IIf(page("is_landscape"), xlLandscape, xlPortrait)
        .Zoom = False
        .FitToPagesWide = 1
        .FitToPagesTall = IIf(page("is_one_page"), 1, False)
    End With
    Exit Sub
NoPrinter:
    PassOnEsc Err.Number
End Sub

' A column that holds something elsewhere is never narrowed.
Private Sub SetWidth(ByVal wholeColumn As Range, ByVal characters As Double)
    If characters > wholeColumn.ColumnWidth Or Not IsFilled(wholeColumn) Then wholeColumn.ColumnWidth = characters
End Sub

' The style goes first, since a cell formatted as Text would keep a formula as text.
' Formula, unlike FormulaLocal, takes English names and commas in every locale.
Private Sub PaintCells(ByVal area As Range, ByVal part As Collection)
    Dim content As Collection
    PaintStyle area, part("style")
    Set content = part("content")
    If part("kind") = "array" Then
        area.FormulaArray = content(1)
    ElseIf content.Count = 1 Then
        area.Formula = content(1)
    ElseIf content.Count > 1 Then
        area.Formula = AsColumn(content)
    End If
End Sub

Private Sub PaintStyle(ByVal area As Range, ByVal look As Collection)
    area.NumberFormat = look("number_format")
    area.HorizontalAlignment = IIf(look("align") = "left", xlLeft, xlRight)
    area.WrapText = False
    area.Font.Bold = look("bold")
    area.Font.Color = look("colour")
    If IsGiven(look("fill")) Then area.Interior.Color = look("fill")
    If look("rule_above") Then area.Borders(xlEdgeTop).LineStyle = xlContinuous
End Sub

Private Function AsColumn(ByVal items As Collection) As Variant
    Dim found() As Variant
    Dim item As Variant
    Dim i As Long
    ReDim found(1 To items.Count, 1 To 1)
    For Each item In items
        i = i + 1
        found(i, 1) = item
    Next item
    AsColumn = found
End Function
