"""How a change of layout says that it does not apply."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.support.diagnostics import Error


class RefusalError(Error):
    """Raised before anything has changed. It is located at the op, and its message is the reason."""

    def __init__(self, reason: str, op: Op) -> None:
        super().__init__(reason, op.place())
        self.reason = reason
