"""Forecasts and the parts of a series."""
