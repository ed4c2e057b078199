"""Changing the IR: builders, patterns and the drivers that apply them."""
