"""Thin scikit-learn classes over `pca_lab.methods`."""
