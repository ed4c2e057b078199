"""Removes each legality condition in turn, in a temporary copy of pyopt, and checks that a generated program fails.

python fuzz/teeth.py [WORD...]    only the conditions whose line holds one of the words
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

from conditions import CHANGES  # noqa: E402

_SEEDS = "0:20000"


def first_failure(copy, change, seeds=_SEEDS):
    """The campaign's line for it. A campaign that cannot even start has shown nothing."""
    flags = ["--first", "--family", change.family, *(f"--only={pipeline}" for pipeline in change.pipelines)]
    command = [sys.executable, copy / "fuzz" / "campaign.py", seeds, *flags]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PYTHONPATH": str(copy)})
    assert "Traceback" not in done.stderr, done.stderr
    return done.stdout.partition("\n")[0] if done.returncode else None


def without(copy, file, check, lax, change):
    path = copy / "pyopt" / file
    source = path.read_text()
    assert source.count(check) == 1, f"{file} should hold {check!r} once"
    path.write_text(source.replace(check, lax))
    failure = first_failure(copy, change)
    path.write_text(source)
    if failure:
        seed = failure.split()[1].rstrip(",")
        assert not first_failure(copy, change, seed), f"seed {seed} fails with the condition in place too"
    return failure


def main(words):
    caught = missed = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        for part in "pyopt", "grammar", "fuzz":
            shutil.copytree(ROOT / part, copy / part)
        for change in CHANGES:
            for file, conditions in change.conditions.items():
                for condition, check, lax in conditions:
                    title = f"{change.name}, {Path(file).stem}: {condition}"
                    if words and not any(word in title for word in words):
                        continue
                    failure = without(copy, file, check, lax, change)
                    print(f"{title}\n    {failure or 'MISSED'}"[:240], flush=True)
                    caught, missed = caught + bool(failure), missed + (not failure)
    print(f"{caught} caught, {missed} missed")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
