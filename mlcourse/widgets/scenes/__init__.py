"""The steppers' pictures, one to a file, made from plain arrays with NumPy and contourpy alone."""
