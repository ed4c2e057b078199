"""Decides where buffers are allocated and freed."""
