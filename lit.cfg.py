"""Runs the .mlir files under test/, with pyopt standing in for mlir-opt and iree-opt."""

import os
import sys

root = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, root)  # lit may belong to another environment than pyopt.

from pyopt.cli.lit_suite import configure

configure(config, lit_config, root, os.path.join(root, "build", "lit"))
config.excludes += ["bench", "build", "docs", "examples"]
