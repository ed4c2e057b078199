"""Builds transposes, moves them through a graph, and folds them into indexing maps."""
