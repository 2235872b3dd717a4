' Facts about the user's sheet, from which Python decides where a report goes. See reports/placement.py.
Option Explicit
Option Private Module

' Names and values, in turn.
Public Function SheetFacts(ByVal sheet As Worksheet) As Variant
    Dim names As New Collection
    Dim filled As New Collection
    Dim merged As New Collection
    Dim shown As New Collection
    Dim other As Object
    For Each other In sheet.Parent.Sheets
        names.Add other.Name
    Next other
    FindFilled sheet, filled
    FindMerged sheet.UsedRange, merged
    ' SpecialCells fails on a protected sheet.
    If Not sheet.ProtectContents Then FindShown sheet, shown
    SheetFacts = Array("name", sheet.Name, "sheet_names", AsArray(names), _
        "rows", sheet.Rows.Count, "is_filtered", IsFiltered(sheet), _
        "is_protected", sheet.ProtectContents Or sheet.ProtectDrawingObjects, _
        "is_structure_protected", sheet.Parent.ProtectStructure, _
        "filled", AsArray(filled), "merged", AsArray(merged), "shown", AsArray(shown))
End Function

' Each column from its first filled cell to its last, each table and each drawing.
Private Sub FindFilled(ByVal sheet As Worksheet, ByVal found As Collection)
    Dim strip As Range
    Dim table As ListObject
    Dim drawing As Shape
    For Each strip In sheet.UsedRange.Columns
        If IsFilled(strip) Then
            AddEdges found, sheet.Range(sheet.Cells(FilledEdge(strip, xlUp), strip.Column), sheet.Cells(FilledEdge(strip, xlDown), strip.Column))
        End If
    Next strip
    For Each table In sheet.ListObjects
        AddEdges found, table.Range
    Next table
    For Each drawing In sheet.Shapes
        If drawing.Type <> msoComment Then AddDrawing found, drawing
    Next drawing
End Sub

' A validation list's arrow is a shape with no cells under it.
Private Sub AddDrawing(ByVal found As Collection, ByVal drawing As Shape)
    On Error GoTo NoCells
    AddEdges found, drawing.TopLeftCell.Worksheet.Range(drawing.TopLeftCell, drawing.BottomRightCell)
    Exit Sub
NoCells:
    PassOnEsc Err.Number
End Sub

' MergeCells is Null where only some cells are merged, so such an area is halved.
Private Sub FindMerged(ByVal area As Range, ByVal found As Collection)
    Dim half As Long
    If Not IsNull(area.MergeCells) Then
        If area.MergeCells Then AddEdges found, area
    ElseIf area.Columns.Count > 1 Then
        half = area.Columns.Count \ 2
        FindMerged area.Resize(, half), found
        FindMerged area.Resize(, area.Columns.Count - half).Offset(0, half), found
    Else
        half = area.Rows.Count \ 2
        FindMerged area.Resize(half), found
        FindMerged area.Resize(area.Rows.Count - half).Offset(half), found
    End If
End Sub

' The columns that show, as the visible cells of one row.
Private Sub FindShown(ByVal sheet As Worksheet, ByVal found As Collection)
    Dim area As Range
    Dim i As Long
    i = 1
    Do While sheet.Rows(i).Hidden
        i = i + 1
    Loop
    For Each area In sheet.Rows(i).SpecialCells(xlCellTypeVisible).Areas
        AddEdges found, area
    Next area
End Sub

Private Sub AddEdges(ByVal found As Collection, ByVal area As Range)
    found.Add area.Row
    found.Add area.Column
    found.Add area.Row + area.Rows.Count - 1
    found.Add area.Column + area.Columns.Count - 1
End Sub
