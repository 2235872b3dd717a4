' Excel saves an add-in's function with the add-in's full path, which is wrong on any other machine.
Option Explicit
Option Private Module

Public Const ANY_RESULT As Long = xlNumbers + xlTextValues + xlLogical + xlErrors

' Returns whether all went well.
Public Function Relink(ByVal book As Workbook) As Boolean
    Dim link As Variant
    Dim sheet As Worksheet
    Dim cell As Range
    Dim failures As Long
    For Each link In LinksOf(book)
        If LCase$("/" & link) Like "*[\/]xl_lsq.xlam" And LCase$(link) <> LCase$(ThisWorkbook.FullName) Then
            book.ChangeLink link, ThisWorkbook.FullName, xlLinkTypeExcelLinks
        End If
    Next link
    ' A file that Excel did not write holds bare names, which are bound when a formula is entered.
    ' IFERROR can hide their #NAME?, so where one shows, all are entered again.
    If HasUnboundName(book) Then
        For Each sheet In book.Worksheets
            For Each cell In FormulasWith("LSQ_", sheet, ANY_RESULT)
                If Not Reentered(cell) Then failures = failures + 1
            Next cell
        Next sheet
    End If
    Relink = failures = 0
End Function

Private Function HasUnboundName(ByVal book As Workbook) As Boolean
    Dim sheet As Worksheet
    Dim cell As Range
    For Each sheet In book.Worksheets
        For Each cell In FormulasWith("LSQ_", sheet, xlErrors)
            HasUnboundName = CStr(cell.Value2) = CStr(CVErr(xlErrName))
            If HasUnboundName Then Exit Function
        Next cell
    Next sheet
End Function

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
    Dim number As Long
    Dim i As Long
    Dim j As Long
    Set FormulasWith = found
    On Error Resume Next
    Set candidates = sheet.Cells.SpecialCells(xlCellTypeFormulas, resultKinds)
    number = Err.Number
    On Error GoTo 0
    PassOnEsc number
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

Private Function Reentered(ByVal cell As Range) As Boolean
    On Error GoTo Failed
    If Not cell.HasArray Then
        ReenterFormula cell
    ElseIf cell.Address = cell.CurrentArray.Cells(1, 1).Address Then
        ReenterArray cell.CurrentArray
    End If
    Reentered = True
    Exit Function
Failed:
    PassOnEsc Err.Number
End Function

' The cell is late bound because Excel 2019 has no Formula2, without which nothing would spill.
Private Sub ReenterFormula(ByVal cell As Object)
    On Error GoTo NoFormula2
    cell.Formula2 = Unprefixed(cell.Formula2)
    Exit Sub
NoFormula2:
    PassOnEsc Err.Number
    cell.Formula = Unprefixed(cell.Formula)
End Sub

' FormulaArray takes 255 characters, counted in R1C1. Replace enters an array of any length, but
' is the second choice, as it changes the settings of the user's Find dialog.
Private Sub ReenterArray(ByVal block As Range)
    Dim formula As String
    formula = block.Cells(1, 1).Formula
    On Error GoTo TooLong
    block.FormulaArray = Unprefixed(formula)
    Exit Sub
TooLong:
    PassOnEsc Err.Number
    block.Replace IIf(Unprefixed(formula) <> formula, "_xludf.LSQ_", "LSQ_"), "LSQ_", xlPart, MatchCase:=False
End Sub

Private Function Unprefixed(ByVal formula As String) As String
    Unprefixed = Replace(formula, "_xludf.", "", 1, -1, vbTextCompare)
End Function
