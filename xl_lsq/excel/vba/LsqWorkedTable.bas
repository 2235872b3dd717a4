' The Worked Table button: send the selection, find free columns, paint what Python lays out.
Option Explicit
Option Private Module

Public Sub WriteWorkedTable(ByVal tableForm As String)
    Dim sheet As Worksheet
    Dim pieces As Variant
    Dim needs As Variant
    Dim firstColumn As Long
    RequireCells
    Set sheet = Selection.Worksheet
    If IsFiltered(sheet) Then
        PaintNewSheet sheet, "Worked table", Ask("table_apart", Array(SelectedPieces(), tableForm, sheet.Name))
        Exit Sub
    End If
    If sheet.ProtectContents Or sheet.ProtectDrawingObjects Then Refuse "This sheet is protected: unprotect it on the Review tab first."
    pieces = SelectedPieces()
    needs = Ask("table_needs", Array(pieces, tableForm))
    If HasMergedCells(sheet.Range(needs(1))) Or HasMergedCells(sheet.Range(needs(2))) Then
        Refuse "The data has merged cells: unmerge them, so that each row has its own x and y."
    End If
    firstColumn = FirstFreeColumn(sheet, needs(3), needs(4), needs(5), needs(6))
    Paint sheet, Ask("table_beside", Array(pieces, tableForm, firstColumn))
End Sub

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
