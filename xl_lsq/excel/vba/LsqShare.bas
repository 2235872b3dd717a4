' The Share Copy button: a copy with LSQ_ results as values. The original is only read.
' The work is done in a private folder, and sharing.py checks the result before anyone can see it.
Option Explicit
Option Private Module

' Each frozen block's sheet and address, in turn.
Private frozen As Collection

Public Sub ShareCopy(ByVal target As Variant)
    Dim original As Workbook
    Dim suggestion As Collection
    Dim drafts As Collection
    Dim failure As String
    Set original = ActiveWorkbook
    Set suggestion = Ask("share_name", Array(original.Name))
    If target = "" Then target = Application.GetSaveAsFilename(suggestion("name"), suggestion("filter"), 1, "Share Copy")
    If VarType(target) = vbBoolean Then Exit Sub
    Set drafts = Ask("share_begin", Array(original.Name, target))
    failure = FreezeCopy(original, drafts("before"), drafts("after"))
    Ask "share_finish", Array(drafts("before"), drafts("after"), target, AsArray(frozen), failure)
    Tell "Saved a copy that needs no add-in: " & target, vbInformation
End Sub

' Returns what went wrong, if anything did.
Private Function FreezeCopy(ByVal original As Workbook, ByVal before As String, ByVal after As String) As String
    Dim duplicate As Workbook
    Dim sheet As Worksheet
    Dim cell As Range
    Dim link As Variant
    Dim security As Long
    Dim calculationMode As Long
    Set frozen = New Collection
    security = Application.AutomationSecurity
    calculationMode = Application.Calculation
    On Error GoTo Failed
    PauseExcel
    original.SaveCopyAs before
    Application.AutomationSecurity = msoAutomationSecurityForceDisable
    Set duplicate = Application.Workbooks.Open(before, 0)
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
        sheet.Calculate
    Next sheet
    ' Every link holds a path on this machine.
    For Each link In LinksOf(duplicate)
        duplicate.BreakLink link, xlLinkTypeExcelLinks
    Next link
    ' A workbook keeps the mode that it was saved in.
    Application.Calculation = calculationMode
    duplicate.SaveAs after
Tidy:
    Application.EnableCancelKey = xlDisabled
    On Error GoTo 0
    Application.AutomationSecurity = security
    If Not duplicate Is Nothing Then duplicate.Close False
    Exit Function
Failed:
    FreezeCopy = FailureText(Err.Number, Err.Description)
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
    WriteEveryCell duplicate.Worksheets(source.Worksheet.Name).Range(block.Address), values
    frozen.Add source.Worksheet.Name
    frozen.Add block.Address
End Sub

' On a filtered sheet a write skips hidden cells, and starts the array again after each run of them.
' A paste at the first cell does neither, but it costs the user's clipboard.
Private Sub WriteEveryCell(ByVal block As Range, ByRef values As Variant)
    If block.CountLarge = 1 Or Not IsFiltered(block.Worksheet) Then
        block.Value2 = values
        Exit Sub
    End If
    With ScratchSheet().Range(block.Address)
        .Value2 = values
        .Copy
        block.Cells(1, 1).PasteSpecial xlPasteValues
        Application.CutCopyMode = False
        .Clear
    End With
    ThisWorkbook.Saved = True
End Sub
