"""The mathematics: arrays in, figures out. Nothing here knows what a cell is."""
