' The Share Copy button: a copy with LSQ_ results as values. The original is only read.
Option Explicit
Option Private Module

Private Const ANY_RESULT As Long = xlNumbers + xlTextValues + xlLogical + xlErrors

Public Sub ShareCopy()
    Dim original As Workbook
    Dim suggestion As Variant
    Dim target As Variant
    Dim failure As String
    Set original = ActiveWorkbook
    suggestion = Ask("share_name", Array(original.Name))
    target = Application.GetSaveAsFilename(suggestion(1), suggestion(2), 1, "Share Copy")
    If VarType(target) = vbBoolean Then Exit Sub
    Ask "share_check", Array(original.Name, target)
    PauseExcel
    original.SaveCopyAs target
    failure = FreezeCopy(original, target)
    Ask "share_finish", Array(target, failure)
    MsgBox "Saved a copy that needs no add-in: " & target, vbInformation, ADDIN_TITLE
End Sub

' Returns what went wrong, if anything did.
Private Function FreezeCopy(ByVal original As Workbook, ByVal target As String) As String
    Dim duplicate As Workbook
    Dim sheet As Worksheet
    Dim cell As Range
    Dim link As Variant
    Dim security As Long
    security = Application.AutomationSecurity
    On Error GoTo Failed
    Application.AutomationSecurity = msoAutomationSecurityForceDisable
    Set duplicate = Application.Workbooks.Open(target, 0)
    For Each sheet In original.Worksheets
        For Each cell In FormulasWith("LSQ_", sheet, ANY_RESULT)
            Freeze cell, duplicate
        Next cell
    Next sheet
    ' A reference to a spill, such as D2#, breaks once the spill is plain values.
    For Each sheet In duplicate.Worksheets
        sheet.Calculate
        For Each cell In FormulasWith("#", sheet, ANY_RESULT)
            If HasChanged(cell, original) Then Freeze original.Worksheets(sheet.Name).Range(cell.Address), duplicate
        Next cell
    Next sheet
    ' Every link holds a path on this machine.
    For Each link In LinksOf(duplicate)
        duplicate.BreakLink link, xlLinkTypeExcelLinks
    Next link
    duplicate.Save
Tidy:
    On Error GoTo 0
    Application.AutomationSecurity = security
    If Not duplicate Is Nothing Then duplicate.Close False
    Exit Function
Failed:
    FreezeCopy = Err.Description
    Resume Tidy
End Function

Private Function HasChanged(ByVal cell As Range, ByVal original As Workbook) As Boolean
    HasChanged = CStr(cell.Value2) <> CStr(original.Worksheets(cell.Worksheet.Name).Range(cell.Address).Value2)
End Function

Private Sub Freeze(ByVal source As Range, ByVal duplicate As Workbook)
    Dim block As Range
    Dim values As Variant
    Dim i As Long
    Dim j As Long
    Set block = FormulaBlock(source)
    If source.Address <> block.Cells(1, 1).Address Then Exit Sub
    values = block.Value2
    MakeGrid values
    For i = 1 To UBound(values, 1)
        For j = 1 To UBound(values, 2)
            ' The apostrophe keeps text such as =1+1 or 007 as text.
            If VarType(values(i, j)) = vbString Then values(i, j) = "'" & values(i, j)
        Next j
    Next i
    With duplicate.Worksheets(source.Worksheet.Name).Range(block.Address)
        .ClearContents
        .Value2 = values
    End With
End Sub
