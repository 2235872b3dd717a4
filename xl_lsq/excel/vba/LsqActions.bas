' What the ribbon's actions share. actions.py is the other end.
Option Explicit
Option Private Module

Private tokens As Variant
Private position As Long

' LsqRibbon puts these settings back.
Public Sub PauseExcel()
    Application.ScreenUpdating = False
    Application.EnableEvents = False
    Application.Calculation = xlCalculationManual
End Sub

' Python's answer, with each field under its name.
Public Function Ask(ByVal action As String, ByRef arguments As Variant) As Collection
    Dim answer As Collection
    MarkDateSystem arguments, ActiveWorkbook
    tokens = CallPython("xl_lsq.excel.actions", action, arguments)
    position = LBound(tokens)
    Set answer = NextCollection()
    tokens = Empty
    If answer("refusal") <> "" Then Refuse answer("refusal")
    Set Ask = answer
End Function

' A Long opens a list of so many items or, if negative, a record of so many names and values.
Private Function NextCollection() As Collection
    Dim found As New Collection
    Dim size As Long
    Dim key As String
    Dim i As Long
    size = NextToken()
    For i = 1 To Abs(size)
        If size < 0 Then key = NextToken()
        If size < 0 Then found.Add NextItem(), key Else found.Add NextItem()
    Next i
    Set NextCollection = found
End Function

Private Function NextItem() As Variant
    If VarType(tokens(position)) = vbLong Then Set NextItem = NextCollection() Else NextItem = NextToken()
End Function

Private Function NextToken() As Variant
    NextToken = tokens(position)
    position = position + 1
End Function

' A field that Python left out comes as empty text.
Public Function IsGiven(ByVal field As Variant) As Boolean
    IsGiven = CStr(field) <> ""
End Function

' Empty if there are no items.
Public Function AsArray(ByVal items As Collection) As Variant
    Dim found() As Variant
    Dim item As Variant
    Dim i As Long
    If items.Count = 0 Then Exit Function
    ReDim found(0 To items.Count - 1)
    For Each item In items
        found(i) = item
        i = i + 1
    Next item
    AsArray = found
End Function

Public Sub RequireCells()
    If TypeName(Selection) <> "Range" Then Refuse "Select cells first: a chart or a shape is selected."
End Sub

' All the cells that a formula fills. The cell is late bound because Excel 2019 has no spills.
Public Function FormulaBlock(ByVal cell As Object) As Range
    Set FormulaBlock = cell
    If cell.HasArray Then Set FormulaBlock = cell.CurrentArray
    On Error GoTo NoSpills
    If cell.HasSpill Then Set FormulaBlock = cell.SpillParent.SpillingToRange
    Exit Function
NoSpills:
    PassOnEsc Err.Number
End Function

' A new, unsaved workbook, so that the template itself cannot be changed.
Public Sub OpenTemplate(ByVal templateName As String)
    Dim found As Collection
    Set found = Ask("template", Array(templateName))
    Relink Application.Workbooks.Add(found("path"))
End Sub
