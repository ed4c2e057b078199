"""IREE's graph passes. Each chooses patterns from `transforms`, in IREE's order and under IREE's policy."""
