"""Time, dated tables, rolling fits and forecasts."""
