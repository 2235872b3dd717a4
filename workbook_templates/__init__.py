"""The code that builds the templates. Run `python -m workbook_templates`."""
