<?xml version="1.0" encoding="UTF-8"?>
<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="LeastSquares" label="Least Squares">
        <group id="Analyse" label="Analyse">
          <button id="WorkedTable" label="Worked Table" size="large" imageMso="ChartTypeXYScatterInsertGallery"
                  onAction="LsqButtonPressed" screentip="Worked Table"
                  supertip="Writes x, y, xy, x² and residual² beside your data, with the line and its chart. Select a cell of the data, a block of x and y, or x and then y with Ctrl held down."/>
          <button id="Explain" label="Explain" size="large" imageMso="ErrorChecking"
                  onAction="LsqButtonPressed" screentip="Explain"
                  supertip="Says why the LSQ_ formula in the active cell gives an error, and which rows it leaves out."/>
        </group>
        <group id="Workbook" label="Workbook">
          <button id="ShareCopy" label="Share Copy" size="large" imageMso="FileSaveAs"
                  onAction="LsqButtonPressed" screentip="Share Copy"
                  supertip="Saves a copy for people without the add-in, with each LSQ_ result as a value."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
