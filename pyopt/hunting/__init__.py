"""From a wrong result to a test: the pass at fault, a small input that shows it, and CHECK lines."""
