"""Lays graphs out with Graphviz's `dot`."""

from __future__ import annotations

import re
import subprocess

_PATIENCE_SECONDS = 120
_INSTALL = "apt install graphviz, brew install graphviz or conda install graphviz"


class DrawingFault(Exception):
    """Says why there is no picture, and what to do about it."""


def draw(dot: str) -> str:
    """An `<svg>` element for each graph in the text."""
    try:
        result = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, timeout=_PATIENCE_SECONDS)
    except OSError:
        raise DrawingFault(f"Drawing needs Graphviz's dot on PATH. Get it with {_INSTALL}.") from None
    except subprocess.TimeoutExpired:
        message = f"Graphviz's dot took over {_PATIENCE_SECONDS} s. --view-op-graph prints the graph for it to draw."
        raise DrawingFault(message) from None
    if result.returncode:
        raise DrawingFault(f"Graphviz's dot failed: {result.stderr.decode(errors='replace').strip()}")
    svg = "".join(re.findall(r"<svg.*?</svg>", result.stdout.decode(), re.S))
    # The titles would show node ids on hover, and these ids would repeat from graph to graph.
    return re.sub(r'<!--.*?-->\n|<title>.*?</title>\n?| id="(?:graph|clust|page)[^"<>]*"', "", svg)
