' The ribbon's buttons. Each runs with Excel's settings saved, and ends in one plain sentence if it fails.
Option Explicit

' Each list's ID and what was chosen in it, in turn. Python takes the latest.
Private choices As New Collection

Public Sub LsqChoiceMade(ByVal control As Object, ByVal choice As String)
    choices.Add control.ID
    choices.Add choice
End Sub

Public Sub LsqFirstChoice(ByVal control As Object, ByRef shown As Variant)
    shown = control.Tag
End Sub

Public Sub LsqButtonPressed(ByVal control As Object)
    LsqPress control.ID
End Sub

' The one button that needs no workbook, without which Excel has no settings to save.
Public Sub LsqTemplatePressed(ByVal control As Object)
    LsqOpenTemplate control.Tag
End Sub

Public Sub LsqOpenTemplate(ByVal templateName As String)
    Dim failure As String
    On Error GoTo Failed
    Application.EnableCancelKey = xlErrorHandler
    AllowAnotherStart
    OpenTemplate templateName
    Exit Sub
Failed:
    failure = FailureText(Err.Number, Err.Description)
    If Not HasFailedToStart() Then Tell failure, vbExclamation
End Sub

Public Sub LsqUndo()
    LsqPress "Undo"
End Sub

' Share Copy asks for its target unless one is given.
Public Sub LsqPress(ByVal action As String, Optional ByVal target As String = "")
    Dim wasUpdating As Boolean
    Dim hadEvents As Boolean
    Dim calculationMode As Long
    Dim hasPainted As Boolean
    Dim failure As String
    If ActiveWorkbook Is Nothing Then
        Tell "Open a workbook first.", vbInformation
        Exit Sub
    End If
    AllowAnotherStart
    wasUpdating = Application.ScreenUpdating
    hadEvents = Application.EnableEvents
    calculationMode = Application.Calculation
    On Error GoTo Failed
    ' Otherwise Esc would pass every handler by, and leave Excel paused.
    Application.EnableCancelKey = xlErrorHandler
    Select Case action
        Case "Undo"
            Application.EnableCancelKey = xlDisabled
            PauseExcel
            UndoPainting
        Case "Explain"
            ExplainActiveCell
        Case "ShareCopy"
            ShareCopy target
        Case Else
            ' One of reports/buttons.py's.
            RequireCells
            PauseExcel
            Paint Selection.Worksheet, Ask("press", Array(action, SelectedPieces(), SheetFacts(Selection.Worksheet), AsArray(choices)))
            hasPainted = True
    End Select
Restore:
    Application.EnableCancelKey = xlDisabled
    On Error GoTo 0
    If Application.Calculation <> calculationMode Then Application.Calculation = calculationMode
    Application.EnableEvents = hadEvents
    Application.ScreenUpdating = wasUpdating
    Application.EnableCancelKey = xlInterrupt
    If hasPainted Then
        Application.OnUndo "Undo " & ADDIN_TITLE, "'" & ThisWorkbook.Name & "'!LsqUndo"
    ElseIf failure <> "" And Not HasFailedToStart() Then
        Tell failure, vbExclamation
    End If
    Exit Sub
Failed:
    failure = FailureText(Err.Number, Err.Description)
    Resume Restore
End Sub
