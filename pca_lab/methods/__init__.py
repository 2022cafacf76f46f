"""The mathematics: one module a method, as plain functions on NumPy and SciPy."""
