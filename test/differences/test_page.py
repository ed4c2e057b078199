"""docs/differences.md, the tests beside this file and the cases that CI excuses all name the same differences."""

import re
from itertools import pairwise
from pathlib import Path

TESTS = Path(__file__).parent
ROOT = TESTS.parents[1]
PAGE = (ROOT / "docs" / "differences.md").read_text("utf-8")
SECTIONS = [
    (re.findall(r"(?m)^// ([a-z0-9_]+): ", section), file.name)
    for file in sorted(TESTS.glob("*.mlir"))
    for section in file.read_text("utf-8").split("// -----\n")
]
FILE_OF = {name: file for names, file in SECTIONS for name in names}


def rows():
    """Each row of the look-up tables, with the tests that it names and the files linked above its table."""
    paragraphs = PAGE.partition("## Looking up a difference")[2].split("\n\n")
    for above, paragraph in pairwise(paragraphs):
        for row in paragraph.splitlines()[2:] if paragraph.startswith("|") else []:
            yield row, re.findall(r"`(\w+)`", row.split("|")[-2]), re.findall(r"\(\.\./test/differences/(.*?)\)", above)


def test_each_section_has_a_name_of_its_own():
    assert [(names, file) for names, file in SECTIONS if len(names) != 1] == []
    assert len(FILE_OF) == len(SECTIONS)


def test_each_row_names_a_test_in_a_file_that_it_links():
    assert [row for row, names, files in rows() if not names or any(FILE_OF.get(n) not in files for n in names)] == []


def test_each_test_is_named_by_one_row():
    assert sorted(name for _, names, _ in rows() for name in names) == sorted(FILE_OF)


def test_the_page_lists_the_upstream_cases_and_files_that_ci_expects_to_differ():
    ci = (ROOT / ".ci" / "run").read_text("utf-8")
    table = re.findall(r"(?m)^\| `(\S+\.mlir)` \| (.*?) \|.* \| (fails|passes) \|$", PAGE)
    listed = [case for _, cases, _ in table for case in re.findall(r"@\w+", cases)]
    assert sorted(listed) == sorted(re.findall(r"@\w+", ci))
    expected_to_fail = re.findall(r"[\w-]+\.mlir", " ".join(re.findall(r"--xfail (\S+)", ci)))
    assert sorted(file for file, _, outcome in table if outcome == "fails") == sorted(expected_to_fail)
