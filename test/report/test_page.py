"""`--report`, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "feed_forward.mlir"
CHROMIUM = shutil.which("chromium")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--window-size=1400,900"),
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((found) => found.textContent.trim());
const withText = (selector, text) => all(selector).find((found) => found.textContent.includes(text));
const click = (selector, text) => withText(selector, text).dispatchEvent(new MouseEvent("click"));
const chosen = (pane) => texts(`${pane} .chosen`).map((text) => text.match(/%\\w+/)[0]).sort();
const seen = {};
"""

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


def visit(page, script):
    """Run the script on the loaded page, and give what it has put into `seen`. The console must stay empty."""
    ending = f"<script>{{{HELPERS}{script}; document.body.dataset.seen = JSON.stringify(seen)}}</script>"
    page.write_text(page.read_text("utf-8") + ending, "utf-8")
    command = [CHROMIUM, *FLAGS, f"--user-data-dir={page.parent / 'profile'}", "--enable-logging=stderr", "--dump-dom"]
    result = subprocess.run([*command, page.as_uri()], capture_output=True, encoding="utf-8", check=True)
    assert [line for line in result.stderr.splitlines() if ":CONSOLE" in line] == []
    return json.loads(html.unescape(re.search(r'<body data-seen="([^"]*)"', result.stdout)[1]))


@needs_chromium
@needs_dot
def test_the_page_at_work(pyopt, tmp_path):
    pyopt(EXAMPLE, "--optimize", "--report=page.html")
    script = """
    seen.kernels = [texts(".card p")[0], all("#before .known").length, all("#after .known").length];
    seen.arrows = [all("#before .applied").length, all("#before .missed").length, all("#after .missed").length];
    click("#after .node", "%gelu");
    seen.gelu = [chosen("#before"), chosen("#after"), texts("#inspector button small")];
    click("#reasons tr", "data movement");
    seen.byReason = texts("#remark-list tr:not([hidden]) td:nth-child(4) code");
    click("#remark-list tr", "%w2_t");
    seen.remark = chosen("#before");
    const find = document.getElementById("find");
    find.value = ":35";
    find.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
    seen.found = chosen("#after");
    const width = () => all("#after svg")[0].clientWidth, before = width();
    click("button", "+");
    seen.zooms = width() > before;
    seen.removed = texts(".diff .removed").some((line) => line.includes("%biased = linalg.generic"));
    """
    assert visit(tmp_path / "page.html", script) == {
        "kernels": ["12 \N{RIGHTWARDS ARROW} 7 \N{MULTIPLICATION SIGN}0.58", 12, 7],
        "arrows": [5, 6, 6],
        "gelu": [
            ["%biased", "%gelu"],
            ["%gelu"],
            ["producer has a reduction", "would evaluate math.erf 256 times over"],
        ],
        "byReason": ["%w1_t", "%w2_t"],
        "remark": ["%down", "%w2_t"],
        "found": ["%scale"],
        "zooms": True,
        "removed": True,
    }


@needs_chromium
def test_names_and_locations_stay_text(pyopt, tmp_path):
    markup = "</script><u id='x'>&amp;<!--"
    text = EXAMPLE.read_text("utf-8").replace("@feed_forward", f'@"{markup}"')
    text = text.replace("permutation = [1, 0]", f'permutation = [1, 0] {{a = "{markup}"}} loc("{markup}":1:2)')
    (tmp_path / "<u>.mlir").write_text(text, "utf-8")
    pyopt("<u>.mlir", "-p", "builtin.module(func.func(optimize))", "--report=page.html")
    script = """
    click("#remark-list tr", "%w1_t");
    click("#inspector button", "%up");
    click("#inspector button", "%w1_t");
    seen.texts = [texts("h1")[0], texts("#inspector p")[1], texts("summary")[0].split("@")[1].split(" +")[0]];
    seen.elements = all("u").length;
    """
    expected = {"texts": ["<u>.mlir", f"{markup}:1:2", markup], "elements": 0}
    assert visit(tmp_path / "page.html", script) == expected


def test_without_graphviz_the_page_says_how_to_get_it(pyopt, tmp_path):
    assert pyopt(EXAMPLE, "--optimize", "--report=page.html", env={"PATH": str(tmp_path)}).returncode == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "apt install graphviz" in page
    assert "would evaluate math.erf 256 times over" in page
    assert not re.search(r'\b(src|href)="(?!#)|url\(|@import', page)


@needs_dot
def test_an_arrow_across_many_rows_is_cut_short(pyopt, tmp_path):
    add = "%{} = linalg.add ins(%{}, %0 : !t, !t) outs(%e : !t) -> !t\n"
    body = "%e = tensor.empty() : !t\n" + "".join(add.format(number + 1, number) for number in range(32))
    text = f"!t = tensor<4xf32>\nfunc.func @f(%0: !t) -> !t {{\n{body}return %32 : !t\n}}"
    pyopt("--report=page.html", input=text)
    assert (tmp_path / "page.html").read_text("utf-8").count(">from %0<") == 2 * 2
