"""The LibreOffice Calc host: an extension, and the Python process that it talks to."""
