import os
import subprocess
import sys

import pytest


@pytest.fixture
def pyopt(tmp_path):
    """Runs the command in a scratch folder, which is also its temp folder."""

    def run(*arguments, input="", env=(), module="pyopt", **options):
        return subprocess.run(
            [sys.executable, "-m", module, *map(str, arguments)],
            input=input,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options},
            cwd=tmp_path,
            env={**os.environ, "TMPDIR": str(tmp_path), "PYOPT_TRACEBACK": "", **dict(env)},
        )

    return run
