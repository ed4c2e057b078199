"""Rewrites that recognise what a generic, or a small graph of ops, stands for. One module a rewrite."""

from pyopt.transforms.raising.extension import absorb_extension
from pyopt.transforms.raising.fill import generic_to_fill
from pyopt.transforms.raising.gather import gather_to_input
from pyopt.transforms.raising.pad import insert_to_pad
from pyopt.transforms.raising.rotation import concatenated_rotation, inserted_rotation
from pyopt.transforms.raising.softmax import graph_to_softmax
from pyopt.transforms.raising.transpose import absorb_transpose
from pyopt.transforms.raising.view import view_to_slice

__all__ = ["GREEDY_PATTERNS", "gather_to_input", "view_to_slice"]

GREEDY_PATTERNS = [
    absorb_extension,
    graph_to_softmax,
    absorb_transpose,
    generic_to_fill,
    inserted_rotation,
    concatenated_rotation,
    insert_to_pad,
]
