' Excel's events: relink each workbook as it opens, and describe the functions to the wizard.
Option Explicit

Private WithEvents host As Application
Private isDescribed As Boolean

Private Sub Workbook_Open()
    Dim book As Workbook
    Set host = Application
    For Each book In Application.Workbooks
        host_WorkbookOpen book
    Next book
    If Not ActiveWorkbook Is Nothing Then host_WorkbookActivate ActiveWorkbook
End Sub

' A workbook that cannot be relinked, such as a protected one, must still open quietly.
Private Sub host_WorkbookOpen(ByVal Wb As Workbook)
    Dim wasSaved As Boolean
    On Error GoTo LeaveAsItIs
    wasSaved = Wb.Saved
    Relink Wb
    Wb.Saved = wasSaved
LeaveAsItIs:
End Sub

' MacroOptions fails while no workbook is showing, so it is tried until it works.
Private Sub host_WorkbookActivate(ByVal Wb As Workbook)
    If isDescribed Then Exit Sub
    On Error GoTo TryLater
    DescribeFunctions
    isDescribed = True
    ThisWorkbook.Saved = True
TryLater:
End Sub
