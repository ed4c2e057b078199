"""The in-memory IR: types, attributes, ops and their verifier."""
