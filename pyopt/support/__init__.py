"""Diagnostics and number formats; nothing here knows about the IR."""
