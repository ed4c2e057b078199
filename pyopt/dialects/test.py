"""Upstream's tests use made-up `test.*` ops, which pass through in generic form."""

from pyopt.ir.dialect import Dialect

DIALECT = Dialect(allows_unknown_ops=True)
