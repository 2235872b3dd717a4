' Every call into Windows and the xlwings DLL. The W functions keep any path intact.
Option Explicit
Option Private Module

#If Win64 Then
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings64-{xlwings_version}.dll" (ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
Private Const DLL_NAME As String = "xlwings64-{xlwings_version}.dll"
#Else
Private Declare PtrSafe Function XLPyDLLActivateAuto Lib "xlwings32-{xlwings_version}.dll" (ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Long
Private Const DLL_NAME As String = "xlwings32-{xlwings_version}.dll"
#End If
Private Declare PtrSafe Function LoadLibraryW Lib "kernel32" (ByVal fileName As LongPtr) As LongPtr
Private Declare PtrSafe Function GetCurrentDirectoryW Lib "kernel32" (ByVal size As Long, ByVal buffer As LongPtr) As Long
Private Declare PtrSafe Function SetCurrentDirectoryW Lib "kernel32" (ByVal folder As LongPtr) As Long
Private Declare PtrSafe Sub RtlMoveMemory Lib "kernel32" (ByRef destination As Byte, ByRef source As Double, ByVal length As LongPtr)
Private Declare PtrSafe Sub MoveToDoubles Lib "kernel32" Alias "RtlMoveMemory" (ByRef destination As Double, ByRef source As Byte, ByVal length As LongPtr)
Private Declare PtrSafe Function FindWindowA Lib "user32" (ByVal className As String, ByVal title As String) As LongPtr
Private Declare PtrSafe Function GetActiveWindow Lib "user32" () As LongPtr

Public Function LoadXlwings(ByVal folder As String) As Boolean
    Dim fullName As String
    fullName = folder & "\" & DLL_NAME
    LoadXlwings = LoadLibraryW(StrPtr(fullName)) <> 0
End Function

' Mode 1 starts the server, and -1 stops it. On failure, result is the DLL's message.
Public Function ActivateServer(ByRef result As Variant, ByVal commandLine As String, ByVal mode As Long) As Boolean
    ActivateServer = XLPyDLLActivateAuto(result, commandLine, mode) = 0
End Function

Public Function CurrentFolder() As String
    Dim buffer As String
    Dim length As Long
    buffer = String$(32767, vbNullChar)
    length = GetCurrentDirectoryW(Len(buffer), StrPtr(buffer))
    CurrentFolder = Left$(buffer, length)
End Function

Public Function EnterFolder(ByVal folder As String) As Boolean
    EnterFolder = SetCurrentDirectoryW(StrPtr(folder)) <> 0
End Function

Public Function BytesOf(ByRef numbers() As Double) As Variant
    Dim bytes() As Byte
    ReDim bytes(0 To 8 * (UBound(numbers) + 1) - 1)
    RtlMoveMemory bytes(0), numbers(0), UBound(bytes) + 1
    BytesOf = bytes
End Function

Public Function DoublesOf(ByRef packed As Variant) As Variant
    Dim bytes() As Byte
    Dim numbers() As Double
    bytes = packed
    ReDim numbers(0 To (UBound(bytes) + 1) \ 8 - 1)
    MoveToDoubles numbers(0), bytes(0), 8 * (UBound(numbers) + 1)
    DoublesOf = numbers
End Function

' Other dialogs share the wizard's class, so the title must match too.
Public Function WizardIsOpen() As Boolean
    Dim wizard As LongPtr
    wizard = FindWindowA("bosa_sdm_XL9", "Function Arguments")
    WizardIsOpen = wizard <> 0 And wizard = GetActiveWindow()
End Function
