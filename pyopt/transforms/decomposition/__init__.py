"""Spells one op out as several simpler ones. One module an op."""
