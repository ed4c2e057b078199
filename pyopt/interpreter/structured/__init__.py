"""Executes structured ops: on whole arrays where the body allows it, and otherwise element by element."""
