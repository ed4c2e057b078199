"""The commands of docs/finding-a-miscompile.md print what it shows. There, `...` stands for any text."""

import doctest
import os
import re
import shutil
import subprocess
from pathlib import Path

from pyopt.cli.lit_suite import search_path

ROOT = Path(__file__).parents[2]


def test_the_guide_runs_as_written(tmp_path):
    shutil.copytree(ROOT / "examples" / "hunting", tmp_path, dirs_exist_ok=True)
    page = (ROOT / "docs" / "finding-a-miscompile.md").read_text("utf-8")
    steps = "".join(re.findall(r"^```console\n(.*?)^```", page, re.M | re.S))
    commands = re.findall(r"^\$ (.*)\n((?:[^$\n].*\n)*)", steps, re.M)
    assert len(commands) >= 3
    environment = {**os.environ, "PATH": search_path()}
    for command, shown in commands:
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS), done.stdout + done.stderr
