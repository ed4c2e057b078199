import pytest

from pyopt.families.reassociation import groups_for_collapse
from pyopt.ir.types import DYNAMIC as N


@pytest.mark.parametrize(
    ("source", "target", "groups"),
    [
        ((2, 3, 5), (6, 5), ((0, 1), (2,))),
        ((2, 1, 5, 1), (2, 5), ((0,), (1, 2, 3))),
        ((N, 7, 3, 5), (N, 15), ((0, 1), (2, 3))),
        ((N, N, 4, N), (N, 4, N), ((0, 1), (2,), (3,))),
        ((0, 3, 5), (0, 15), ((0,), (1, 2))),
        ((1, N), (), ()),
        ((2, 1), (), None),
        ((2, 3, 5), (3, 10), None),
        ((N, 2, N), (N, N), None),
        ((N, 4, 4, N), (N, 4, N), None),
        ((2, 3), (2, 3), None),
    ],
)
def test_groups_for_collapse(source, target, groups):
    assert groups_for_collapse(source, target) == groups
