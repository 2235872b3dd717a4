"""Finding the table, and its x and y, in a selection or a file."""
