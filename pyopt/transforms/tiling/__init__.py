"""Tiling, and the fusion of producers into the loops that it makes."""

from pyopt.dialects import linalg, tensor, test
from pyopt.transforms.tiling.interface import Tileable, tileable
from pyopt.transforms.tiling.packing import PackTiles, UnPackTiles
from pyopt.transforms.tiling.pad import PadTiles
from pyopt.transforms.tiling.softmax import SoftmaxTiles
from pyopt.transforms.tiling.structured import StructuredTiles

tileable.of(linalg.Structured)(StructuredTiles)
tileable.of(linalg.Softmax)(SoftmaxTiles)
tileable.of(linalg.Pack)(PackTiles)
tileable.of(linalg.UnPack)(UnPackTiles)
tileable.of(tensor.Pad)(PadTiles)
tileable.of(test.WithoutDestination)(Tileable)
