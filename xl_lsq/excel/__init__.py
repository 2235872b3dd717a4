"""The Excel host: xlwings UDFs, the VBA that calls them, and building and installing it."""
