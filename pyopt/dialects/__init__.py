"""Op definitions: fields, syntax, verifier, effects and fold."""
