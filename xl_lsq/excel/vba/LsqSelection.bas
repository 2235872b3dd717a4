' The user's selection, as Python takes it.
Option Explicit
Option Private Module

' For each area: its row, its column, its cells, each column's number format, and its filtered rows.
Public Function SelectedPieces() As Variant
    Dim areas() As Variant
    Dim pieces() As Variant
    Dim packed As Variant
    Dim i As Long
    ReDim areas(0 To Selection.Areas.Count - 1)
    ReDim pieces(0 To UBound(areas))
    For i = 0 To UBound(areas)
        Set areas(i) = Selection.Areas(i + 1)
    Next i
    If Selection.CountLarge = 1 Then Set areas(0) = BlockAround(Selection)
    If TrimRanges(areas) > MOST_CELLS Then Refuse "The selection is too large: select just the x and y columns."
    packed = PackAll(areas)
    For i = 0 To UBound(areas)
        pieces(i) = Array(areas(i).Row, areas(i).Column, packed(i), MiddleFormats(areas(i)), FilteredRows(areas(i)))
    Next i
    SelectedPieces = pieces
End Function

Private Function BlockAround(ByVal cell As Range) As Range
    If cell.ListObject Is Nothing Then
        If cell.Worksheet.ProtectContents Then Set BlockAround = RegionOf(cell) Else Set BlockAround = cell.CurrentRegion
    ElseIf cell.ListObject.ShowTotals Then
        Set BlockAround = cell.ListObject.Range.Resize(cell.ListObject.Range.Rows.Count - 1)
    Else
        Set BlockAround = cell.ListObject.Range
    End If
End Function

' As CurrentRegion, which fails on a protected sheet.
Private Function RegionOf(ByVal cell As Range) As Range
    Dim region As Range
    Dim ring As Range
    Dim before As String
    Set region = cell
    Do While region.Address <> before
        before = region.Address
        Set ring = WithRing(region)
        If IsFilled(ring.Rows(1)) Then Set region = Spanning(region, RunEnd(ring.Row, cell, xlUp))
        If IsFilled(ring.Rows(ring.Rows.Count)) Then Set region = Spanning(region, RunEnd(ring.Row + ring.Rows.Count - 1, cell, xlDown))
        ' Tall columns are slow to count, so they wait until the rows have settled.
        If region.Address = before Then
            If IsFilled(ring.Columns(1)) Then Set region = Spanning(region, cell.Offset(0, ring.Column - cell.Column))
            If IsFilled(ring.Columns(ring.Columns.Count)) Then Set region = Spanning(region, cell.Offset(0, ring.Column + ring.Columns.Count - 1 - cell.Column))
        End If
    Loop
    Set RegionOf = region
End Function

Private Function WithRing(ByVal area As Range) As Range
    With area.Worksheet
        Set WithRing = Spanning(.Cells(Larger(area.Row - 1, 1), Larger(area.Column - 1, 1)), _
            .Cells(Smaller(area.Row + area.Rows.Count, .Rows.Count), Smaller(area.Column + area.Columns.Count, .Columns.Count)))
    End With
End Function

' In a cell's column: the far end of the run of filled cells that starts at a row.
Private Function RunEnd(ByVal startRow As Long, ByVal cell As Range, ByVal direction As Long) As Range
    Dim start As Range
    Dim run As Range
    Set start = cell.Worksheet.Cells(startRow, cell.Column)
    Set run = Spanning(start, start.End(direction))
    Set RunEnd = start
    If Application.WorksheetFunction.CountA(run) = run.Rows.Count Then Set RunEnd = start.End(direction)
End Function

Private Function Spanning(ByVal one As Range, ByVal other As Range) As Range
    Set Spanning = one.Worksheet.Range(one, other)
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

' The sheet's own FilterMode does not speak for a table that the active cell is outside.
Public Function IsFiltered(ByVal sheet As Worksheet) As Boolean
    Dim table As ListObject
    IsFiltered = sheet.FilterMode
    For Each table In sheet.ListObjects
        If table.ShowAutoFilter Then IsFiltered = IsFiltered Or table.AutoFilter.FilterMode
    Next table
End Function

' Counted from 0, or Empty if there are none.
Private Function FilteredRows(ByVal area As Range) As Variant
    Dim offsets() As Long
    Dim wholeRows As Range
    Dim found As Long
    Dim i As Long
    If Not IsFiltered(area.Worksheet) Then Exit Function
    Set wholeRows = area.EntireRow
    ReDim offsets(0 To area.Rows.Count - 1)
    For i = 0 To UBound(offsets)
        If wholeRows.Rows(i + 1).Hidden Then
            offsets(found) = i
            found = found + 1
        End If
    Next i
    If found = 0 Then Exit Function
    ReDim Preserve offsets(0 To found - 1)
    FilteredRows = offsets
End Function
