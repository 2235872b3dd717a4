"""Statistics, tests, intervals and diagnostics of a fit."""
