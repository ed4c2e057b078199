"""`--report`, in headless Chromium."""

import re
import shutil
from pathlib import Path

import pytest
from report.browser import CHROMIUM, Browser

EXAMPLE = Path(__file__).parents[2] / "examples" / "feed_forward.mlir"
HELPERS = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((found) => found.textContent.trim());
const withText = (selector, text) => all(selector).find((found) => found.textContent.includes(text));
const click = (selector, text) => withText(selector, text).dispatchEvent(new MouseEvent("click"));
const chosen = (pane) => texts(`${pane} .chosen`).map((text) => text.match(/%\\w+/)[0]).sort();
const type = (id, text) => {
  byId(id).value = text;
  byId(id).dispatchEvent(new Event("input"));
};
const focused = () => document.activeElement.closest("[id]:not(.node)")?.id ?? document.activeElement.tagName;
const seen = {};
"""

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def visit(browser):
    """Runs a script on the loaded page, and gives what it has put into `seen`. The console must stay empty."""

    def visit(page, script=""):
        browser.open(page)
        return browser.evaluate(f"{HELPERS}{script}; seen")

    yield visit
    faults, browser.faults = browser.faults, []
    assert faults == []


@pytest.fixture
def page(pyopt, tmp_path):
    pyopt(EXAMPLE, "--optimize", "--report=page.html")
    return tmp_path / "page.html"


@needs_chromium
@needs_dot
def test_the_page_at_work(visit, page):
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
    assert visit(page, script) == {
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
@needs_dot
def test_tab_goes_from_top_to_bottom_and_arrows_move_within_a_stop(browser, visit, page):
    visit(page)
    stops = []
    while "diffs" not in stops and len(stops) < 30:
        browser.press("Tab")
        stops.append(browser.evaluate("focused()"))
    controls = ["find", "zoom-out", "zoom-in", "zoom-fit"]
    lists = ["before", "after", "inspector", "dearest", "filter", "reasons", "remark-list", "diffs"]
    assert [stop for stop in stops if stop != "command"] == ["A"] * 4 + controls + lists

    browser.evaluate("all('#after [tabindex=\"0\"]')[0].focus()")
    for key in "End", "Enter":
        browser.press(key)
    assert browser.evaluate("chosen('#after')") == ["%y"]
    is_cancelled = """!all('#reasons tr')[0].dispatchEvent(new KeyboardEvent(
        'keydown', {key: 'f', ctrlKey: true, cancelable: true}))"""
    assert not browser.evaluate(is_cancelled)


@needs_chromium
@needs_dot
def test_back_returns_to_the_remark(browser, visit, page):
    visit(page, "all('#remark-list tr')[0].focus()")
    for key in "ArrowDown", "Enter":
        browser.press(key)
    assert browser.evaluate("[focused(), texts('#inspector h2')[0].split(' ')[0]]") == ["before", "%mean"]
    browser.evaluate("history.back()")
    browser.wait_for("document.activeElement === all('#remark-list tr')[1] && scrollY > 600")


@needs_chromium
def test_searches_ignore_case_and_show_a_count(visit, page):
    script = """
    for (const query of ["Times Over", "missed", "math.erf", ":68", "%gelu", "%gel"]) {
      type("find", query);
      type("filter", query);
      seen[query] = [texts("#found")[0], texts("#shown")[0]];
    }
    """
    assert visit(page, script) == {
        "Times Over": ["6 found: 3 before, 3 after", "3 of 13"],
        "missed": ["12 found: 6 before, 6 after", "6 of 13"],
        "math.erf": ["4 found: 2 before, 2 after", "2 of 13"],
        ":68": ["2 found: 1 before, 1 after", "2 of 13"],
        "%gelu": ["2 found: 1 before, 1 after", "2 of 13"],
        "%gel": ["0 found: 0 before, 0 after", "0 of 13"],
    }


COPIED = """
!wide = tensor<4x6xf32>
!tall = tensor<6x4xf32>
!square = tensor<6x6xf32>
func.func @f(%a: !wide, %b: !wide, %zero: !square, %c: tensor<1x8xf32>) -> (!square, !square, tensor<1x8xf32>) {
  %product = linalg.matmul ins(%a, %zero : !wide, !square) outs(%b : !wide) -> !wide
  %e = tensor.empty() : !tall
  %turned = linalg.transpose ins(%product : !wide) outs(%e : !tall) permutation = [1, 0]
  %first = linalg.matmul ins(%turned, %a : !tall, !wide) outs(%zero : !square) -> !square
  %second = linalg.matmul ins(%turned, %b : !tall, !wide) outs(%zero : !square) -> !square
  %f = tensor.empty() : tensor<1x8xf32>
  %unit = linalg.exp ins(%c : tensor<1x8xf32>) outs(%f : tensor<1x8xf32>) -> tensor<1x8xf32>
  return %first, %second, %unit : !square, !square, tensor<1x8xf32>
}
"""


@needs_chromium
def test_the_panel_has_one_name_for_a_kernel_and_lists_copies(visit, pyopt, tmp_path):
    pyopt("--optimize", "--report=page.html", input=COPIED)
    script = """
    for (const id of Object.keys(nodes).filter((id) => !isInput(id))) {
      choose(id);
      const [heading, text] = texts("#inspector h2, #inspector pre").map((text) => text.split(" ")[0]);
      seen[heading] = [text, texts("#inspector button code")];
    }
    """
    assert visit(tmp_path / "page.html", script) == {
        "%product": ["%product", ["%first", "%second", "%product"]],
        "%first": ["%first", ["%product", "%turned", "%first"]],
        "%second": ["%second", ["%product", "%turned", "%second"]],
        "%unit": ["%unit", ["%unit"]],
    }


@needs_chromium
def test_the_first_screen_a_narrow_window_and_a_dark_theme(browser, visit, page):
    assert visit(page, "seen.best = texts('.card code')[0]") == {"best": "linalg-fuse-elementwise"}
    browser.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
    browser.send("Emulation.setDeviceMetricsOverride", width=360, height=300, deviceScaleFactor=1, mobile=False)
    script = """
    const title = all("summary").find((summary) => summary.textContent.includes("fuse-elementwise"));
    title.parentElement.open = true;
    title.scrollIntoView();
    scrollBy(0, 100);
    const box = title.getBoundingClientRect();
    [
      document.documentElement.scrollWidth <= 360,
      getComputedStyle(document.body).backgroundColor,
      title.contains(document.elementFromPoint(100, box.top + 10)),
    ]
    """
    seen = browser.evaluate(script)
    browser.send("Emulation.clearDeviceMetricsOverride")
    assert seen == [True, "rgb(18, 22, 28)", True]


@needs_dot
def test_a_huge_graph_is_drawn_in_part(pyopt, tmp_path):
    step = "%{} = linalg.exp ins(%0 : !t) outs(%0 : !t) -> !t\n"
    body = "".join(step.format(number + 1) for number in range(1210))
    pyopt("--report=page.html", input=f"!t = tensor<4xf32>\nfunc.func @f(%0: !t) {{\n{body}return\n}}")
    assert (tmp_path / "page.html").read_text("utf-8").count("The last 11 nodes are not drawn") == 2


@needs_chromium
def test_names_and_locations_stay_text(visit, pyopt, tmp_path):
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
