"""Questions that any code may ask of an op, each with a safe answer for an op that says nothing."""
