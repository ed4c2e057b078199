"""Instruments, which watch a pipeline run. The command line and `run_passes` both take them."""
