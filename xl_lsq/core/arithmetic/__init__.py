"""Extended precision: 76-digit decimals, double-doubles, and exact cross products."""
