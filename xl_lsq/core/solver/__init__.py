"""Linear least squares: scaling, the design matrix, elimination and error bounds."""
