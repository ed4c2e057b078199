"""How a transformation says that it does not apply."""

from __future__ import annotations

from pyopt.ir.core import Op
from pyopt.support.diagnostics import Error


class RefusalError(Error):
    """It does not apply, or would change a value. The program still means what it did, and the message says why."""

    def __init__(self, reason: str, op: Op) -> None:
        super().__init__(reason, op.place())
