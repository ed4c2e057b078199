"""Changes to how data is laid out: packing into tiles, padding, and the ops that those lower to."""
