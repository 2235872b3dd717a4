' The ribbon's buttons. Each runs with Excel's settings saved, and ends in one plain sentence if it fails.
Option Explicit

Public Sub LsqButtonPressed(ByVal control As Object)
    LsqPress control.ID
End Sub

Public Sub LsqUndo()
    LsqPress "Undo"
End Sub

Public Sub LsqPress(ByVal action As String)
    Dim wasUpdating As Boolean
    Dim hadEvents As Boolean
    Dim calculationMode As Long
    Dim failure As String
    If ActiveWorkbook Is Nothing Then
        MsgBox "Open a workbook first.", vbInformation, ADDIN_TITLE
        Exit Sub
    End If
    AllowAnotherStart
    wasUpdating = Application.ScreenUpdating
    hadEvents = Application.EnableEvents
    calculationMode = Application.Calculation
    On Error GoTo Failed
    Select Case action
        Case "WorkedTable"
            PauseExcel
            WriteWorkedTable
        Case "Undo"
            PauseExcel
            UndoPainting
        Case "Explain"
            ExplainActiveCell
        Case "ShareCopy"
            ShareCopy
    End Select
Restore:
    On Error GoTo 0
    If Application.Calculation <> calculationMode Then Application.Calculation = calculationMode
    Application.EnableEvents = hadEvents
    Application.ScreenUpdating = wasUpdating
    If failure = "" And action = "WorkedTable" Then
        Application.OnUndo "Undo Worked Table", "'" & ThisWorkbook.Name & "'!LsqUndo"
    ElseIf failure <> "" And Not HasFailedToStart() Then
        MsgBox failure, vbExclamation, ADDIN_TITLE
    End If
    Exit Sub
Failed:
    failure = Err.Description
    Resume Restore
End Sub
