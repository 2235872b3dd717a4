' The ribbon's buttons. Each runs with Excel's settings saved, and ends in one plain sentence if it fails.
Option Explicit

Private chosenModel As String
Private chosenForm As String

Public Sub LsqChoiceMade(ByVal control As Object, ByVal choice As String)
    If control.ID = "Model" Then chosenModel = choice Else chosenForm = choice
End Sub

Public Sub LsqItemChosen(ByVal control As Object, ByVal itemId As String, ByVal index As Integer)
    LsqChoiceMade control, itemId
End Sub

Public Sub LsqFirstModel(ByVal control As Object, ByRef shown As Variant)
    shown = "linear"
End Sub

Public Sub LsqFirstForm(ByVal control As Object, ByRef shown As Variant)
    shown = "basic"
End Sub

Public Sub LsqButtonPressed(ByVal control As Object)
    LsqPress control.ID
End Sub

Public Sub LsqTemplatePressed(ByVal control As Object)
    Dim failure As String
    On Error GoTo Failed
    AllowAnotherStart
    OpenTemplate control.Tag
    Exit Sub
Failed:
    failure = Err.Description
    If Not HasFailedToStart() Then MsgBox failure, vbExclamation, ADDIN_TITLE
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
            WriteWorkedTable IIf(chosenForm = "", "basic", chosenForm)
        Case "Report"
            PauseExcel
            WriteReport IIf(Trim$(chosenModel) = "", "linear", chosenModel)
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
    If failure = "" And (action = "WorkedTable" Or action = "Report") Then
        Application.OnUndo "Undo " & ADDIN_TITLE, "'" & ThisWorkbook.Name & "'!LsqUndo"
    ElseIf failure <> "" And Not HasFailedToStart() Then
        MsgBox failure, vbExclamation, ADDIN_TITLE
    End If
    Exit Sub
Failed:
    failure = Err.Description
    Resume Restore
End Sub
