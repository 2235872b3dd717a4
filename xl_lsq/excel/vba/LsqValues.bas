' Carrying cell values to Python and back. wire.py is the other end.
Option Explicit
Option Private Module

Public Const MOST_CELLS As Long = 25000000
Private Const MOST_CELLS_IN_WIZARD As Long = 50000
Private Const LONGEST_JOINED As Long = 100
Private Const JOINED_TEXT As Long = 1
Private Const OTHER_CELL As Long = 2

Public Function CallFunction(ByVal functionName As String, ByRef arguments As Variant) As Variant
    Dim cellCount As Double
    Dim packed As Variant
    On Error GoTo Failed
    If HasFailedToStart() Then GoTo Failed
    cellCount = TrimRanges(arguments)
    If cellCount > MOST_CELLS Then
        NoteCall functionName, Empty, True
        CallFunction = CVErr(xlErrNum)
        Exit Function
    ElseIf cellCount > MOST_CELLS_IN_WIZARD Then
        ' The wizard calls at every keystroke. The cell is calculated when it closes.
        If WizardIsOpen() Then
            CallFunction = CVErr(xlErrNA)
            Exit Function
        End If
    End If
    packed = PackAll(arguments)
    If TypeName(Application.Caller) = "Range" Then
        MarkDateSystem packed, Application.Caller.Worksheet.Parent
    Else
        MarkDateSystem packed, ActiveWorkbook
    End If
    CallFunction = WithErrorValues(CallPython("xl_lsq.excel.udfs", functionName, packed))
    NoteCall functionName, packed, IsError(CallFunction)
    Exit Function
Failed:
    If IsArray(packed) Then NoteCall functionName, packed, True
    CallFunction = CVErr(xlErrValue)
End Function

' Cuts whole columns and rows down to their own last filled cell, and counts the cells that are left.
' All are cut at the same place, so that A:A and Other!B:B stay the same length.
Public Function TrimRanges(ByRef arguments As Variant) As Double
    Dim i As Long
    Dim lastRow As Long
    Dim lastColumn As Long
    Dim area As Range
    For i = 0 To UBound(arguments)
        If IsObject(arguments(i)) Then
            Set area = arguments(i)
            If ReachesBottom(area) Then lastRow = Larger(lastRow, Larger(area.Row, FilledEdge(area, xlDown)))
            If ReachesRight(area) Then lastColumn = Larger(lastColumn, Larger(area.Column, FilledEdge(area, xlToRight)))
        End If
    Next i
    For i = 0 To UBound(arguments)
        If IsObject(arguments(i)) Then
            Set area = arguments(i)
            If area.Areas.Count = 1 Then
                If ReachesBottom(area) Then Set area = area.Resize(lastRow - area.Row + 1)
                If ReachesRight(area) Then Set area = area.Resize(, lastColumn - area.Column + 1)
                Set arguments(i) = area
            End If
            TrimRanges = TrimRanges + area.CountLarge
        End If
    Next i
End Function

' The first (xlUp) or last (xlDown) row of an area that holds something, or its last such column
' (xlToRight). 0 if it is empty. It bisects, since End skips hidden rows, Find changes the user's
' settings, and UsedRange alone takes in other columns, such as the caller's own spill.
Public Function FilledEdge(ByVal area As Range, ByVal direction As Long) As Long
    Dim outer As Range
    Dim inner As Range
    Dim size As Long
    Set area = Application.Intersect(area.Areas(1), area.Worksheet.UsedRange)
    If area Is Nothing Then Exit Function
    Do
        If direction = xlToRight Then size = area.Columns.Count Else size = area.Rows.Count
        If size = 1 Then Exit Do
        If direction = xlToRight Then
            Set inner = area.Resize(, size \ 2)
            Set outer = area.Resize(, size - size \ 2).Offset(0, size \ 2)
        ElseIf direction = xlDown Then
            Set inner = area.Resize(size \ 2)
            Set outer = area.Resize(size - size \ 2).Offset(size \ 2)
        Else
            Set outer = area.Resize(size \ 2)
            Set inner = area.Resize(size - size \ 2).Offset(size \ 2)
        End If
        If IsFilled(outer) Then Set area = outer Else Set area = inner
    Loop
    If IsFilled(area) Then FilledEdge = IIf(direction = xlToRight, area.Column, area.Row)
End Function

Public Function IsFilled(ByVal area As Range) As Boolean
    IsFilled = Application.WorksheetFunction.CountA(area) > 0
End Function

Public Function PackAll(ByRef arguments As Variant) As Variant
    Dim packed() As Variant
    Dim i As Long
    ReDim packed(0 To UBound(arguments))
    For i = 0 To UBound(arguments)
        If Not IsObject(arguments(i)) Then
            packed(i) = Pack(arguments(i))
        ElseIf arguments(i).Areas.Count > 1 Then
            packed(i) = CVErr(xlErrValue)
        Else
            ' Unlike Value, Value2 does not round currency or convert dates.
            packed(i) = Pack(arguments(i).Value2)
        End If
    Next i
    PackAll = packed
End Function

Public Sub MarkDateSystem(ByRef packed As Variant, ByVal book As Workbook)
    If book Is Nothing Then Exit Sub
    If book.Date1904 Then packed(0) = Array(IN_1904, packed(0))
End Sub

' One value or a one-dimensional array, as a grid. A grid is left as it is.
Public Sub MakeGrid(ByRef values As Variant)
    Dim grid() As Variant
    Dim j As Long
    If IsGrid(values) Then Exit Sub
    If Not IsArray(values) Then values = Array(values)
    ReDim grid(1 To 1, 1 To UBound(values) - LBound(values) + 1)
    For j = 1 To UBound(grid, 2)
        grid(1, j) = values(LBound(values) + j - 1)
    Next j
    values = grid
End Sub

' The numbers go as bytes and the texts as one, which cross to Python many times faster than Variants.
' The place of any other cell holds its kind, or 0 for a blank. Each list starts with a spare item.
Private Function Pack(ByRef values As Variant) As Variant
    Dim numbers() As Double
    Dim places() As Double
    Dim texts() As String
    Dim others() As Variant
    Dim separator As String
    Dim i As Long
    Dim j As Long
    Dim place As Long
    Dim placeCount As Long
    Dim textCount As Long
    Dim otherCount As Long
    Dim columnCount As Long
    If Not IsArray(values) Then
        Pack = values
        Exit Function
    End If
    MakeGrid values
    separator = Chr$(31)
    columnCount = UBound(values, 2) - LBound(values, 2) + 1
    ReDim numbers(0 To columnCount * (UBound(values, 1) - LBound(values, 1) + 1) - 1)
    ReDim places(0 To 0)
    ReDim texts(0 To 0)
    ReDim others(0 To 0)
    For i = LBound(values, 1) To UBound(values, 1)
        For j = LBound(values, 2) To UBound(values, 2)
            If VarType(values(i, j)) = vbDouble Then
                numbers(place) = values(i, j)
            Else
                placeCount = placeCount + 1
                If placeCount > UBound(places) Then ReDim Preserve places(0 To 2 * placeCount)
                places(placeCount) = place
                If CanJoin(values(i, j), separator) Then
                    numbers(place) = JOINED_TEXT
                    textCount = textCount + 1
                    If textCount > UBound(texts) Then ReDim Preserve texts(0 To 2 * textCount)
                    texts(textCount) = values(i, j)
                ElseIf Not IsEmpty(values(i, j)) Then
                    numbers(place) = OTHER_CELL
                    otherCount = otherCount + 1
                    If otherCount > UBound(others) Then ReDim Preserve others(0 To 2 * otherCount)
                    others(otherCount) = values(i, j)
                End If
            End If
            place = place + 1
        Next j
    Next i
    ReDim Preserve places(0 To placeCount)
    ReDim Preserve texts(0 To textCount)
    ReDim Preserve others(0 To otherCount)
    Pack = Array(PACKED_RANGE, columnCount, BytesOf(numbers), BytesOf(places), Join(texts, separator), others)
End Function

' Long texts go apart, so that the joined one stays within memory.
Private Function CanJoin(ByRef cell As Variant, ByRef separator As String) As Boolean
    If VarType(cell) <> vbString Then Exit Function
    CanJoin = Len(cell) <= LONGEST_JOINED And InStr(cell, separator) = 0
End Function

' Python sends every number as a Double, so a Long can only be an error's number.
Private Function WithErrorValues(ByRef result As Variant) As Variant
    Dim i As Long
    Dim j As Long
    If VarType(result) = vbLong Then
        result = CVErr(result)
    ElseIf IsPacked(result) Then
        result = Unpacked(result)
    ElseIf IsArray(result) Then
        MakeGrid result
        For j = LBound(result, 2) To UBound(result, 2)
            For i = LBound(result, 1) To UBound(result, 1)
                If VarType(result(i, j)) = vbLong Then result(i, j) = CVErr(result(i, j))
            Next i
        Next j
    End If
    WithErrorValues = result
End Function

' No row of cells holds an array, so no user's text can pass for this.
Private Function IsPacked(ByRef result As Variant) As Boolean
    If Not IsArray(result) Or IsGrid(result) Then Exit Function
    If UBound(result) >= 3 Then IsPacked = IsArray(result(2))
End Function

' A long result comes as bytes too: its width, its numbers, and the places of its other cells.
Private Function Unpacked(ByRef packed As Variant) As Variant
    Dim grid() As Variant
    Dim numbers() As Double
    Dim pairs() As Double
    Dim columnCount As Long
    Dim place As Long
    Dim i As Long
    Dim j As Long
    columnCount = packed(1)
    numbers = DoublesOf(packed(2))
    ReDim grid(1 To (UBound(numbers) + 1) \ columnCount, 1 To columnCount)
    For i = 1 To UBound(grid, 1)
        For j = 1 To columnCount
            grid(i, j) = numbers(place)
            place = place + 1
        Next j
    Next i
    For i = 4 To UBound(packed)
        If VarType(packed(i)) = vbLong Then packed(i) = CVErr(packed(i))
    Next i
    pairs = DoublesOf(packed(3))
    For i = 1 To UBound(pairs) Step 2
        place = pairs(i)
        grid(1 + place \ columnCount, 1 + place Mod columnCount) = packed(3 + pairs(i + 1))
    Next i
    Unpacked = grid
End Function

Private Function IsGrid(ByRef values As Variant) As Boolean
    If Not IsArray(values) Then Exit Function
    On Error GoTo OneDimension
    IsGrid = UBound(values, 2) >= LBound(values, 2)
OneDimension:
End Function

Private Function ReachesBottom(ByVal area As Range) As Boolean
    ReachesBottom = area.Row + area.Rows.Count > area.Worksheet.Rows.Count
End Function

Private Function ReachesRight(ByVal area As Range) As Boolean
    ReachesRight = area.Column + area.Columns.Count > area.Worksheet.Columns.Count
End Function

Public Function Smaller(ByVal first As Long, ByVal other As Long) As Long
    If first < other Then Smaller = first Else Smaller = other
End Function

Public Function Larger(ByVal first As Long, ByVal other As Long) As Long
    If first > other Then Larger = first Else Larger = other
End Function
