"""IREE's rewrites that ready a graph for fusion and for a back end."""
