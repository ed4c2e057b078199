"""Conversions between linalg's named, category and generic forms of one op."""
