' Telling the user. The doctor's hidden Excel has no user, so there the messages are kept for it.
Option Explicit
Option Private Module

Public Const ERROR_ESC As Long = 18
Private Const ERROR_REFUSED As Long = vbObjectError + 513

Private isUnattended As Boolean
Private kept As String

Public Sub Refuse(ByVal sentence As String)
    Err.Raise ERROR_REFUSED, ADDIN_TITLE, sentence
End Sub

Public Sub Tell(ByVal message As String, ByVal icon As Long)
    If isUnattended Then kept = kept & message & vbLf Else MsgBox message, icon, ADDIN_TITLE
End Sub

' The messages since the last call. From the first call on, no box is shown.
Public Function LsqTakeMessages() As String
    isUnattended = True
    LsqTakeMessages = kept
    kept = ""
End Function

' For a handler that expects some other error.
Public Sub PassOnEsc(ByVal number As Long)
    If number = ERROR_ESC Then Err.Raise ERROR_ESC
End Sub

' For a handler that will tidy up, which a second Esc must not cut short.
Public Function FailureText(ByVal number As Long, ByVal description As String) As String
    If number = ERROR_ESC Then FailureText = "You pressed Esc." Else FailureText = description
    Application.EnableCancelKey = xlDisabled
End Function
