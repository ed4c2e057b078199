"""The code in the docs runs, and the reference pages cover what exists."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import pyopt
from pyopt.cli.flags import FLAGS

DOCS = Path(__file__).parents[1] / "docs"


RELEASED = Path(__file__).parent / "released"


def listings(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)


def without_drawn_values(text):
    """A later release may draw other inputs, and say more about where a difference starts."""
    text = re.sub(
        r"at \[\d+\] was \S+ before and is \S+ after \(\d+ of", "at I was A before and is B after (N of", text
    )
    return re.sub(r".* the first value to go wrong.*\n(    .*\n)*", "", text)


@pytest.mark.parametrize(
    "page",
    [
        "extending.md",
        "execution.md",
        "layouts.md",
        "schedules.md",
        "tiling.md",
        "bufferization.md",
        RELEASED / "extending.md",
        RELEASED / "execution.md",
    ],
)
def test_a_guide_runs_as_written(tmp_path, page):
    pytest.importorskip("lit")
    environment = {**os.environ, "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    commands = 0
    for language, text in listings(page):
        first_line, _, rest = text.partition("\n")
        if language == "console":
            result = subprocess.run(first_line[2:], shell=True, cwd=tmp_path, env=environment, capture_output=True)
            got = result.stdout.decode()
            if Path(page).parent == RELEASED:
                got, rest = without_drawn_values(got), without_drawn_values(rest)
            assert got.strip() == rest.strip(), result.stderr
            commands += 1
        elif language != "toml":
            file = tmp_path / first_line.split()[1]
            file.parent.mkdir(exist_ok=True)
            file.write_text(text, "utf-8")
    assert commands >= 3


def test_the_explaining_page_shows_real_output():
    sessions = [text.partition("\n") for language, text in listings("explaining.md") if language == "console"]
    assert sessions
    for command, _, expected in sessions:
        words = [sys.executable, "-m", *command.split()[1:]]
        assert subprocess.run(words, cwd=DOCS.parent, capture_output=True, text=True).stderr == expected


@pytest.mark.parametrize("page", ["python-api.md", RELEASED / "python-api.md"])
def test_the_api_pages_code_runs(page):
    programs = [text for _, text in listings(page)]
    assert programs
    for program in programs:
        exec(program, {})


@pytest.mark.parametrize("example", sorted((DOCS.parent / "examples" / "plugins").glob("*.*")), ids=lambda f: f.name)
def test_the_guide_shows_each_plug_in_and_it_uses_only_public_names(example):
    text = example.read_text("utf-8")
    assert text in (DOCS / "extending.md").read_text("utf-8")
    assert set(re.findall(r"\bpyopt\.(\w+)", text)) <= set(pyopt.__all__)


def test_every_public_name_is_documented():
    page = (DOCS / "python-api.md").read_text("utf-8")
    assert [name for name in pyopt.__all__ if not re.search(rf"`@?{name}\b", page)] == []


def test_every_flag_is_documented():
    pages = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    assert [name for name in FLAGS if not re.search(rf"--{name}(?![\w-])", pages)] == []
