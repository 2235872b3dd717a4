' Excel saves an add-in's function with the add-in's full path, which is wrong on any other machine.
Option Explicit
Option Private Module

Public Sub Relink(ByVal book As Workbook)
    Dim link As Variant
    Dim sheet As Worksheet
    Dim cell As Range
    For Each link In LinksOf(book)
        If LCase$("/" & link) Like "*[\/]xl_lsq.xlam" And LCase$(link) <> LCase$(ThisWorkbook.FullName) Then
            book.ChangeLink link, ThisWorkbook.FullName, xlLinkTypeExcelLinks
        End If
    Next link
    ' A file that Excel did not write holds bare names, which are bound when a formula is entered.
    For Each sheet In book.Worksheets
        For Each cell In FormulasWith("LSQ_", sheet, xlErrors)
            If CStr(cell.Value2) = CStr(CVErr(xlErrName)) Then Reenter cell
        Next cell
    Next sheet
End Sub

Public Function LinksOf(ByVal book As Workbook) As Variant
    Dim links As Variant
    links = book.LinkSources(xlExcelLinks)
    If IsEmpty(links) Then LinksOf = Array() Else LinksOf = links
End Function

' The cells whose formula holds some text, among those whose result is of the given kinds.
Public Function FormulasWith(ByVal wanted As String, ByVal sheet As Worksheet, ByVal resultKinds As Long) As Collection
    Dim found As New Collection
    Dim candidates As Range
    Dim area As Range
    Dim formulas As Variant
    Dim i As Long
    Dim j As Long
    Set FormulasWith = found
    On Error Resume Next
    Set candidates = sheet.Cells.SpecialCells(xlCellTypeFormulas, resultKinds)
    On Error GoTo 0
    If candidates Is Nothing Then Exit Function
    For Each area In candidates.Areas
        formulas = area.Formula
        MakeGrid formulas
        For i = 1 To UBound(formulas, 1)
            For j = 1 To UBound(formulas, 2)
                If Left$(formulas(i, j), 1) = "=" And InStr(1, formulas(i, j), wanted, vbTextCompare) > 0 Then
                    found.Add area.Cells(i, j)
                End If
            Next j
        Next i
    Next area
End Function

' The cell is late bound because Excel 2019 has no Formula2, without which nothing would spill.
Private Sub Reenter(ByVal cell As Object)
    If cell.HasArray Then
        If cell.Address = cell.CurrentArray.Cells(1, 1).Address Then
            cell.CurrentArray.FormulaArray = Replace(cell.FormulaArray, "_xludf.", "")
        End If
        Exit Sub
    End If
    On Error GoTo NoFormula2
    cell.Formula2 = Replace(cell.Formula2, "_xludf.", "")
    Exit Sub
NoFormula2:
    cell.Formula = Replace(cell.Formula, "_xludf.", "")
End Sub
