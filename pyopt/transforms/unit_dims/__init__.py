"""Drops loops and axes of size 1."""
