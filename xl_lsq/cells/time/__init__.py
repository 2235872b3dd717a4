"""The one reading of time: what a column counts, and how to read and write more of it."""
