"""Fusion of structured ops with their producers: elementwise ops, constants and reshapes."""
