"""What a cell can hold, and the rules that turn ranges of cells into observations."""
