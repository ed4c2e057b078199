"""Runs the .mlir files under test/, with pyopt standing in for mlir-opt and iree-opt."""

import os
import shutil
import sys

import lit.formats

root = os.path.dirname(__file__)
config.name = "pyopt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs", "examples", "bench", "build", "docs"]
config.test_source_root = root
config.test_exec_root = os.path.join(root, "build", "lit")
config.environment.update(os.environ)
config.environment["PATH"] = path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])

filecheck = next(filter(None, (shutil.which(name, path=path) for name in ("FileCheck-22", "FileCheck", "filecheck"))))
for name, tool in {"mlir-opt": "pyopt", "iree-opt": "pyopt", "FileCheck": filecheck}.items():
    config.substitutions.append((rf"(?<![\w./-]){name}(?![\w./-])", tool))
