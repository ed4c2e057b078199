"""Rewrites that are exact on real numbers, and round differently."""
