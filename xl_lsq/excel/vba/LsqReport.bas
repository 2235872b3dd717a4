' The Regression Report button: send the selection, and paint Python's layout on a new sheet.
Option Explicit
Option Private Module

Public Sub WriteReport(ByVal model As String)
    Dim source As Worksheet
    RequireCells
    Set source = Selection.Worksheet
    PaintNewSheet source, "Regression", Ask("regression_report", Array(SelectedPieces(), model, source.Name))
End Sub
