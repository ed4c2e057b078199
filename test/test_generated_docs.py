"""The generated pages match the code."""

import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def test_generated_pages_are_current(tmp_path):
    # In a process of its own, because other tests register ops and passes.
    subprocess.run([sys.executable, DOCS / "generate.py", tmp_path], check=True)
    pages = {page.name: page.read_text("utf-8") for page in tmp_path.iterdir()}
    assert sorted(pages) == ["ops.md", "passes.md"]
    for name, text in pages.items():
        assert (DOCS / name).read_text("utf-8") == text, "run docs/generate.py"
