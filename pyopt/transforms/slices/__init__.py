"""Merges slices with the ops beside them."""
