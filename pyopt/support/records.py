"""`NamedTuple` without the compiling of each annotation that `typing` does, which is 5% of start-up."""

from collections import namedtuple
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:

    class _Record(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            record = namedtuple(name, fields, defaults=[body.pop(field) for field in fields if field in body])
            for key, member in body.items():
                setattr(record, key, member)
            return record

    class NamedTuple(metaclass=_Record):
        pass
