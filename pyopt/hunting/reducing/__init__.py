"""Shrinks a program while a command still does the same with it."""
