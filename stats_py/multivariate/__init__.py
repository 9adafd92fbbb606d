"""Multivariate tests: the factor model, its best combination, and the choice of cells to test."""
