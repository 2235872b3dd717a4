' The Regression Report button: send the selection, and paint Python's layout on a new sheet.
Option Explicit
Option Private Module

Public Sub WriteReport(ByVal model As String)
    Dim source As Worksheet
    RequireCells
    Set source = Selection.Worksheet
    If source.Parent.ProtectStructure Then Refuse "This workbook's structure is protected: unprotect it on the Review tab first."
    PaintNewSheet source, FreeSheetName(source.Parent), Ask("regression_report", Array(SelectedPieces(), model, source.Name))
End Sub

Private Function FreeSheetName(ByVal book As Workbook) As String
    Dim sheet As Object
    Dim taken As String
    Dim number As Long
    ' No sheet's name can hold a slash.
    For Each sheet In book.Sheets
        taken = taken & "/" & sheet.Name & "/"
    Next sheet
    FreeSheetName = "Regression"
    number = 1
    Do While InStr(1, taken, "/" & FreeSheetName & "/", vbTextCompare) > 0
        number = number + 1
        FreeSheetName = "Regression " & number
    Loop
End Function
