"""Transformations of `scf` loops."""
