' Starting Python and calling it. One Python serves every workbook, and ends when Excel does.
Option Explicit
Option Private Module

Public Const ERROR_REFUSED As Long = vbObjectError + 513
Private Const ERROR_IN_PYTHON As Long = &H80004005

Private server As Object
Private startCount As Long
Private startFailure As String

Public Sub Refuse(ByVal sentence As String)
    Err.Raise ERROR_REFUSED, ADDIN_TITLE, sentence
End Sub

' The result is one value, a one-dimensional array for a single row, or a grid.
Public Function CallPython(ByVal moduleName As String, ByVal functionName As String, ByRef arguments As Variant) As Variant
    Dim number As Long
    Dim description As String
    If Not server Is Nothing Then
        On Error Resume Next
        CallPython = Send(moduleName, functionName, arguments)
        number = Err.number
        description = Err.description
        On Error GoTo 0
        If number = 0 Then Exit Function
        If number = ERROR_IN_PYTHON Then Err.Raise number, ADDIN_TITLE, description
        StopServer
    End If
    StartServer
    CallPython = Send(moduleName, functionName, arguments)
End Function

' The brackets pass by value. COM would carry a reference's whole array back again.
Private Function Send(ByVal moduleName As String, ByVal functionName As String, ByRef arguments As Variant) As Variant
    Send = server.CallUDF((moduleName), (functionName), (arguments), Nothing, Nothing)
End Function

' After a failure, cells fail at once until the user presses a button.
Public Sub AllowAnotherStart()
    startFailure = ""
End Sub

Public Function HasFailedToStart() As Boolean
    HasFailedToStart = startFailure <> ""
End Function

Private Sub StartServer()
    Dim began As Single
    If startFailure = "" Then
        began = Timer
        startFailure = TryToStart()
        ' The DLL gives up at COM's first hiccup, so a quick failure gets one more try.
        If startFailure <> "" And Abs(Timer - began) < 10 Then startFailure = TryToStart()
        If startFailure = "" Then Exit Sub
        MsgBox "Python could not start: " & startFailure & vbLf & vbLf & _
            "Run xl-lsq doctor in a terminal to see how to mend it.", vbExclamation, ADDIN_TITLE
    End If
    Refuse startFailure
End Sub

Private Function TryToStart() As String
    Dim result As Variant
    Dim started As Boolean
    Dim usersFolder As String
    If PythonFolder() = "" Then
        TryToStart = "this add-in was built without a Windows Python. Run xl-lsq install."
    ElseIf Not LoadXlwings(DllFolder()) Then
        TryToStart = "the xlwings DLL is not in " & DllFolder() & "."
    Else
        SaveSetting SETTINGS_APP, SETTINGS_SECTION, SETTINGS_FAILURE, ""
        ' The DLL takes only an ANSI command line, so that names Python relative to its folder.
        usersFolder = CurrentFolder()
        If Not EnterFolder(PythonFolder()) Then
            TryToStart = "the folder " & PythonFolder() & " is missing."
            Exit Function
        End If
        startCount = startCount + 1
        started = ActivateServer(result, ServerCommand(), 1)
        EnterFolder usersFolder
        If started Then
            Set server = result
        Else
            TryToStart = GetSetting(SETTINGS_APP, SETTINGS_SECTION, SETTINGS_FAILURE)
            If TryToStart = "" Then TryToStart = Split(result, vbLf & "Command:")(0)
        End If
    End If
End Function

Private Sub StopServer()
    Dim result As Variant
    Set server = Nothing
    ActivateServer result, ServerCommand(), -1
End Sub

' The DLL gives each command its own class ID, and a dead server's may still be registered.
Private Function ServerCommand() As String
    ServerCommand = SERVER_COMMAND & " " & startCount
End Function
