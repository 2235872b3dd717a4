' The Worked Table button: send the selection, find free columns, paint what Python lays out.
Option Explicit
Option Private Module

Public Sub WriteWorkedTable()
    Dim sheet As Worksheet
    Dim pieces As Variant
    Dim needs As Variant
    Dim firstColumn As Long
    RequireCells
    Set sheet = Selection.Worksheet
    If sheet.ProtectContents Or sheet.ProtectDrawingObjects Then Refuse "This sheet is protected: unprotect it on the Review tab first."
    If sheet.FilterMode Then Refuse "Clear the filter first, so that no part of the table is hidden."
    pieces = SelectedPieces()
    needs = Ask("table_needs", Array(pieces))
    If HasMergedCells(sheet.Range(needs(1))) Or HasMergedCells(sheet.Range(needs(2))) Then
        Refuse "The data has merged cells: unmerge them, so that each row has its own x and y."
    End If
    firstColumn = FirstFreeColumn(sheet, needs(3), needs(4), needs(5), needs(6))
    Paint sheet, Ask("worked_table", Array(pieces, firstColumn))
End Sub

' For each area: its row, its column, its cells, and each column's number format.
Private Function SelectedPieces() As Variant
    Dim areas() As Variant
    Dim pieces() As Variant
    Dim packed As Variant
    Dim i As Long
    If Selection.Areas.Count > 2 Then Refuse "Select one block, or two single columns: x first, then y."
    ReDim areas(0 To Selection.Areas.Count - 1)
    ReDim pieces(0 To UBound(areas))
    For i = 0 To UBound(areas)
        Set areas(i) = Selection.Areas(i + 1)
    Next i
    If Selection.CountLarge = 1 Then Set areas(0) = BlockAround(Selection)
    If TrimRanges(areas) > MOST_SELECTED_CELLS Then Refuse "The selection is too large: select just the x and y columns."
    packed = PackAll(areas)
    For i = 0 To UBound(areas)
        pieces(i) = Array(areas(i).Row, areas(i).Column, packed(i), MiddleFormats(areas(i)))
    Next i
    SelectedPieces = pieces
End Function

Private Function BlockAround(ByVal cell As Range) As Range
    If cell.ListObject Is Nothing Then
        Set BlockAround = cell.CurrentRegion
    ElseIf cell.ListObject.ShowTotals Then
        Set BlockAround = cell.ListObject.Range.Resize(cell.ListObject.Range.Rows.Count - 1)
    Else
        Set BlockAround = cell.ListObject.Range
    End If
End Function

Private Function MiddleFormats(ByVal area As Range) As Variant
    Dim formats() As Variant
    Dim j As Long
    ReDim formats(0 To area.Columns.Count - 1)
    For j = 0 To UBound(formats)
        formats(j) = area.Cells(area.Rows.Count \ 2 + 1, j + 1).NumberFormat
    Next j
    MiddleFormats = formats
End Function

' The first run of free columns that leaves a free one on each side, so that blocks stay apart.
Private Function FirstFreeColumn(ByVal sheet As Worksheet, ByVal topRow As Long, ByVal bottomRow As Long, ByVal afterColumn As Long, ByVal columnCount As Long) As Long
    Dim j As Long
    Dim lastTaken As Long
    lastTaken = afterColumn
    If bottomRow > sheet.Rows.Count Then Refuse "The sheet has no room below this data for the sums."
    For j = afterColumn + 1 To sheet.Columns.Count
        If Not IsFree(sheet.Range(sheet.Cells(topRow, j), sheet.Cells(bottomRow, j))) Then
            lastTaken = j
        ElseIf j - lastTaken = columnCount + 2 Then
            FirstFreeColumn = lastTaken + 2
            Exit Function
        End If
    Next j
    Refuse "The sheet has no free columns to the right of this data."
End Function

Private Function IsFree(ByVal strip As Range) As Boolean
    Dim table As ListObject
    Dim drawing As Shape
    If Application.WorksheetFunction.CountA(strip) > 0 Then Exit Function
    If strip.EntireColumn.Hidden Or HasMergedCells(strip) Then Exit Function
    For Each table In strip.Worksheet.ListObjects
        If Not Application.Intersect(table.Range, strip) Is Nothing Then Exit Function
    Next table
    For Each drawing In strip.Worksheet.Shapes
        If drawing.Type <> msoComment Then
            If Overlap(drawing.Left, drawing.Width, strip.Left, strip.Width) And _
                Overlap(drawing.Top, drawing.Height, strip.Top, strip.Height) Then Exit Function
        End If
    Next drawing
    IsFree = True
End Function

Private Function Overlap(ByVal start As Double, ByVal size As Double, ByVal otherStart As Double, ByVal otherSize As Double) As Boolean
    Overlap = start + 1 < otherStart + otherSize And otherStart + 1 < start + size
End Function
