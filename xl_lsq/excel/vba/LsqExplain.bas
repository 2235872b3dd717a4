' The Explain button: LSQ_CHECK's findings for the formula in the active cell.
Option Explicit
Option Private Module

Public Sub ExplainActiveCell()
    Dim parts As Variant
    Dim arguments() As Variant
    Dim evaluated As Variant
    Dim answer As Variant
    Dim i As Long
    RequireCells
    ' The function's name, then the text of each argument.
    parts = Ask("call_in", Array(FormulaBlock(ActiveCell).Cells(1, 1).Formula))
    ReDim arguments(0 To UBound(parts) - 2)
    For i = 0 To UBound(arguments)
        If parts(i + 2) <> "" Then
            ' Inside an array, a range stays a range and a value stays a value.
            evaluated = Array(ActiveCell.Worksheet.Evaluate(parts(i + 2)))
            If IsObject(evaluated(0)) Then Set arguments(i) = evaluated(0) Else arguments(i) = evaluated(0)
        End If
    Next i
    If TrimRanges(arguments) > MOST_CELLS Then Refuse "The formula's ranges hold more than the limit of 25 million cells."
    answer = Ask("explain", Array(parts(1), PackAll(arguments)))
    MsgBox answer(1), vbInformation, parts(1)
End Sub
