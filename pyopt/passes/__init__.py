"""Passes: thin functions that choose patterns. Keyword-only parameters are their options."""
