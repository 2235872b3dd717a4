"""Text as numbers, dates and periods."""
