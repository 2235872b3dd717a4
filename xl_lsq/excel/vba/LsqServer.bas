' Starting Python and calling it. One Python serves every workbook, and ends when Excel does.
Option Explicit
Option Private Module

Private Const ERROR_IN_PYTHON As Long = &H80004005

Private server As Object
Private startCount As Long
Private startFailure As String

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
        If number = ERROR_IN_PYTHON Or number = ERROR_ESC Then Err.Raise number, ADDIN_TITLE, description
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
        Tell "Python could not start: " & startFailure & vbLf & vbLf & Cure(startFailure), vbExclamation
    End If
    Refuse startFailure
End Sub

' The DLL's own words are in English, and Windows' reason after them is in the user's language.
Private Function Cure(ByVal failure As String) As String
    If InStr(failure, "Could not create Python process") > 0 Then
        Cure = "If access is denied, Microsoft Defender's rule ""Block all Office applications from creating " & _
            "child processes"" is the usual cause: ask your IT team to exempt the Python in " & PythonFolder() & ". "
    End If
    Cure = Cure & "Run xl-lsq doctor in a terminal to check the install."
End Function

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
