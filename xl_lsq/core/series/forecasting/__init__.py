"""Forecasts and the parts of a series, on plain arrays of whole periods."""
