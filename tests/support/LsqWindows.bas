' Stands in for the module of that name, since the interpreter cannot call a DLL.
Option Explicit

Public Function LoadXlwings(ByVal folder As String) As Boolean
    LoadXlwings = Win32.load_library(folder & "\" & DLL_NAME)
End Function

Public Function ActivateServer(ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Boolean
    result = Win32.activate(commandLine, mode)
    ActivateServer = IsEmpty(result)
    If ActivateServer Then Set result = Win32
End Function

Public Function CurrentFolder() As String
    CurrentFolder = Win32.current_folder()
End Function

Public Function EnterFolder(ByVal folder As String) As Boolean
    EnterFolder = Win32.enter_folder(folder)
End Function

Public Function BytesOf(ByRef numbers() As Double) As Variant
    BytesOf = Win32.bytes_of(numbers)
End Function

Public Function DoublesOf(ByRef packed As Variant) As Variant
    DoublesOf = Win32.doubles_of(packed)
End Function

Public Function WizardIsOpen() As Boolean
    WizardIsOpen = Win32.wizard_is_open()
End Function

Public Sub SaveSetting(ByVal application As String, ByVal section As String, ByVal key As String, ByVal setting As String)
    Win32.save_setting application, section, key, setting
End Sub

Public Function GetSetting(ByVal application As String, ByVal section As String, ByVal key As String) As String
    GetSetting = Win32.get_setting(application, section, key)
End Function
