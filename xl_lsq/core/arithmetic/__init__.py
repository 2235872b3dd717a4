"""Extended precision: long decimals, double-doubles, and exact cross products."""
