"""Rewrites that follow values through regions, branches and calls."""
