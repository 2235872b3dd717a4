"""Reports laid out as plain data, for each host to paint without deciding anything."""
