<?xml version="1.0" encoding="UTF-8"?>
<customUI xmlns="http://schemas.microsoft.com/office/2009/07/customui">
  <ribbon>
    <tabs>
      <tab id="LeastSquares" label="Least Squares">
        <group id="Line" label="Straight line">
          <button id="WorkedTable" label="Worked Table" size="large" imageMso="ChartTypeXYScatterInsertGallery"
                  onAction="LsqButtonPressed" screentip="Worked Table"
                  supertip="Writes x, y, xy, x² and residual² beside your data, with the line and its chart. Select a cell of the data, a block of x and y, or x and then y with Ctrl held down."/>
          <comboBox id="Form" label="Form" sizeString="quadratic" onChange="LsqChoiceMade" getText="LsqFirstChoice" tag="{first[Form]}"
                    screentip="Form" supertip="Which columns the worked table has.">
            {items[Form]}
          </comboBox>
        </group>
        <group id="AnyModel" label="Any model">
          <button id="Report" label="Regression Report" size="large" imageMso="ChartTrendline"
                  onAction="LsqButtonPressed" screentip="Regression Report"
                  supertip="Writes the summary, the findings and the charts on a new sheet. y is the last column of the block, or the last that you select with Ctrl held down."/>
          <comboBox id="Model" label="Model" sizeString="power direct" onChange="LsqChoiceMade" getText="LsqFirstChoice" tag="{first[Model]}"
                    screentip="Model" supertip="Pick a model, or type one, such as poly 4 or a*x/(b+x); a=1; b=1">
            {items[Model]}
          </comboBox>
          <comboBox id="Errors" label="Errors" sizeString="power direct" onChange="LsqChoiceMade" getText="LsqFirstChoice" tag="{first[Errors]}"
                    screentip="Standard errors" supertip="hc1 and hc3 allow for a spread that varies. hac (Newey–West) allows for autocorrelation too: type hac 4 to set its lags.">
            {items[Errors]}
          </comboBox>
        </group>
        <group id="OverTime" label="Over time">
          <button id="Forecast" label="Forecast" size="large" imageMso="ChartTypeLineInsertGallery"
                  onAction="LsqButtonPressed" screentip="Forecast"
                  supertip="Writes a forecast on a new sheet, with its chart and band, the seasonal indices and a backtest. Select a cell of the data, or the dates and then the figures with Ctrl held down."/>
          <comboBox id="Horizon" label="Horizon" sizeString="quadratic" onChange="LsqChoiceMade" getText="LsqFirstChoice" tag="{first[Horizon]}"
                    screentip="Horizon" supertip="How many periods ahead. Pick a number or type one; auto suits the calendar, such as 12 months.">
            {items[Horizon]}
          </comboBox>
          <comboBox id="Method" label="Method" sizeString="quadratic" onChange="LsqChoiceMade" getText="LsqFirstChoice" tag="{first[Method]}"
                    screentip="Method" supertip="auto weights recent periods most. Any other model, picked or typed, is a plain trend.">
            {items[Method]}
          </comboBox>
          <comboBox id="Season" label="Season" sizeString="quadratic" onChange="LsqChoiceMade" getText="LsqFirstChoice" tag="{first[Season]}"
                    screentip="Season" supertip="How many periods make a cycle, or 0 for none. With both Method and Season at auto, the data decides.">
            {items[Season]}
          </comboBox>
        </group>
        <group id="Workbook" label="Workbook">
          <menu id="Templates" label="Templates" size="large" imageMso="FileNew">
            {templates}
          </menu>
          <button id="Explain" label="Explain" size="large" imageMso="ErrorChecking"
                  onAction="LsqButtonPressed" screentip="Explain"
                  supertip="Says why the LSQ_ formula in the active cell gives an error, and which rows it leaves out."/>
          <button id="ShareCopy" label="Share Copy" size="large" imageMso="FileSaveAs"
                  onAction="LsqButtonPressed" screentip="Share Copy"
                  supertip="Saves a copy for people without the add-in, with each LSQ_ result as a value."/>
        </group>
      </tab>
    </tabs>
  </ribbon>
</customUI>
