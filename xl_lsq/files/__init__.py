"""Working without Excel: reading files, writing reports to .xlsx, evaluating formulas."""
