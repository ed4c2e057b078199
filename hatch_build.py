"""Puts the grammar, its parser tables and the passes' examples into the wheel."""

import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PackageData(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # That reads the checkout's own folders, so that it sees edits.
            return
        sys.path.insert(0, self.root)
        from pyopt.syntax.table_builder import build_tables
        from pyopt.syntax.table_cache import SHARED_FILES, grammar_text, serialize, table_file_name

        for file in Path(self.root, "grammar").glob("*.lark"):
            if file.name not in SHARED_FILES:
                tables = build_tables(*grammar_text(str(file)))
                Path(self.scratch.name, table_file_name(str(file))).write_bytes(serialize(tables))
        build_data["force_include"].update(
            {"grammar": "pyopt/grammar", self.scratch.name: "pyopt/grammar", "examples/passes": "pyopt/examples/passes"}
        )

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()
