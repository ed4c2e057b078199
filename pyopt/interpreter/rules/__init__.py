"""One module of rules for each dialect, loaded when the first of its ops is to run."""
