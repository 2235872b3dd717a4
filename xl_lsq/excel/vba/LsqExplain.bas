' The Explain button. It calculates the active cell and watches for its calls, so that each argument
' is just what the function got, whatever LET, LAMBDA or name it came through.
Option Explicit
Option Private Module

Private watched As String
Private calledName As String
Private calledWith As Variant
Private hasFailed As Boolean

Public Sub ExplainActiveCell()
    Dim block As Range
    Dim answer As Collection
    RequireCells
    Set block = FormulaBlock(ActiveCell)
    watched = PlaceOf(block)
    calledName = ""
    hasFailed = False
    If Not ActiveCell.HasArray Then Set block = block.Cells(1, 1)
    block.Calculate
    watched = ""
    If HasFailedToStart() Then Exit Sub
    If calledName = "" Then Refuse "Select a cell whose formula calls an LSQ_ function."
    If IsEmpty(calledWith) Then Refuse "The formula's ranges hold more than the limit of 25 million cells."
    Set answer = Ask("explain", Array(calledName, calledWith))
    calledWith = Empty
    Tell calledName & vbLf & vbLf & answer("text"), vbInformation
End Sub

' Keeps the watched cell's first call that fails, or else its last, which is the outermost.
Public Sub NoteCall(ByVal functionName As String, ByRef packed As Variant, ByVal isFailure As Boolean)
    If watched = "" Or hasFailed Then Exit Sub
    If TypeName(Application.Caller) <> "Range" Then Exit Sub
    If PlaceOf(Application.Caller) <> watched Then Exit Sub
    calledName = functionName
    calledWith = packed
    hasFailed = isFailure
End Sub

Private Function PlaceOf(ByVal block As Range) As String
    PlaceOf = block.Cells(1, 1).Address(External:=True)
End Function
