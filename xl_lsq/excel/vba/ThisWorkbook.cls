' Excel's events: relink each workbook as it opens, and describe the functions to the wizard.
Option Explicit

Private WithEvents host As Application
Private isDescribed As Boolean
' The names of the workbooks that are still to be relinked.
Private waiting As String

Private Sub Workbook_Open()
    Dim book As Workbook
    Set host = Application
    For Each book In Application.Workbooks
        host_WorkbookOpen book
    Next book
    If Not ActiveWorkbook Is Nothing Then host_WorkbookActivate ActiveWorkbook
End Sub

' Calls can fail while a workbook is leaving Protected View, so it is tried again once it is active.
Private Sub host_WorkbookOpen(ByVal Wb As Workbook)
    On Error GoTo LeaveAsItIs
    waiting = waiting & Listed(Wb)
    If Application.ProtectedViewWindows.Count = 0 Then RelinkQuietly Wb
LeaveAsItIs:
End Sub

Private Sub host_WorkbookActivate(ByVal Wb As Workbook)
    On Error GoTo TryLater
    If InStr(waiting, Listed(Wb)) > 0 Then RelinkQuietly Wb
    If isDescribed Then Exit Sub
    ' MacroOptions fails while no workbook is showing, so it is tried until it works.
    DescribeFunctions
    isDescribed = True
    ThisWorkbook.Saved = True
TryLater:
End Sub

' A workbook that cannot be relinked, such as a protected one, must still open quietly.
Private Sub RelinkQuietly(ByVal book As Workbook)
    Dim wasSaved As Boolean
    On Error GoTo LeaveAsItIs
    wasSaved = book.Saved
    If Relink(book) Then waiting = Replace(waiting, Listed(book), "")
    book.Saved = wasSaved
LeaveAsItIs:
End Sub

' No workbook's name can hold a slash.
Private Function Listed(ByVal book As Workbook) As String
    Listed = "/" & book.Name & "/"
End Function
