' What the ribbon's actions share. actions.py is the other end.
Option Explicit
Option Private Module

' LsqRibbon puts these settings back.
Public Sub PauseExcel()
    Application.ScreenUpdating = False
    Application.EnableEvents = False
    Application.Calculation = xlCalculationManual
End Sub

' The answer's values start at index 1.
Public Function Ask(ByVal action As String, ByRef arguments As Variant) As Variant
    Dim answer As Variant
    MarkDateSystem arguments, ActiveWorkbook
    answer = CallPython("xl_lsq.excel.actions", action, arguments)
    If answer(0) <> "ok" Then Refuse answer(1)
    Ask = answer
End Function

Public Sub RequireCells()
    If TypeName(Selection) <> "Range" Then Refuse "Select cells first: a chart or a shape is selected."
End Sub

Public Function HasMergedCells(ByVal area As Range) As Boolean
    If IsNull(area.MergeCells) Then HasMergedCells = True Else HasMergedCells = area.MergeCells
End Function

' All the cells that a formula fills. The cell is late bound because Excel 2019 has no spills.
Public Function FormulaBlock(ByVal cell As Object) As Range
    Set FormulaBlock = cell
    If cell.HasArray Then Set FormulaBlock = cell.CurrentArray
    On Error GoTo NoSpills
    If cell.HasSpill Then Set FormulaBlock = cell.SpillParent.SpillingToRange
NoSpills:
End Function

' A new, unsaved workbook, so that the template itself cannot be changed.
Public Sub OpenTemplate(ByVal templateName As String)
    Dim found As Variant
    found = Ask("template", Array(templateName))
    Relink Application.Workbooks.Add(found(1))
End Sub
