"""The search for the least SSE of a formula, with or without starting values."""
