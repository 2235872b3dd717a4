"""The code inside the extension. It runs on LibreOffice's own Python, which has only uno."""
