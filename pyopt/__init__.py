"""An opt-style MLIR optimizer."""
