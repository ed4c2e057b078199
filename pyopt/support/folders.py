"""Finds the data that ships with the package."""

import os

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def data_folder(name: str) -> str:
    """A folder that is inside the package in a wheel, and beside it in a checkout."""
    packaged = os.path.join(_PACKAGE, name)
    return packaged if os.path.isdir(packaged) else os.path.join(os.path.dirname(_PACKAGE), name)
