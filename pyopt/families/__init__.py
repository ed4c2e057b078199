"""Base classes and forms that the ops of several dialects share."""
