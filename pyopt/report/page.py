"""The report: one HTML page that needs no other file. Whatever comes from the input goes through `escape` or JSON."""

from __future__ import annotations

import html
import json
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from string import Template

from pyopt.analysis.cost import Cost
from pyopt.report.costs import HEADINGS, RANKING_HEADINGS, CostLog, figures, spell_ratio
from pyopt.report.diffs import Diff
from pyopt.report.findings import Finding, count_by_reason
from pyopt.report.graphviz import COLOURS
from pyopt.report.pictures import Pictures
from pyopt.report.subjects import Subject, printable

_LINE_CLASSES = {"+": "added", "-": "removed", "@": "hunk"}
_LONGEST_DIFF_LINE = 600
_LINES_AT_A_TIME = 200
"""A browser lays out only those pieces of a long diff that are in view."""


def escape(text: object) -> str:
    return html.escape(printable(str(text)))


def _cells(tag: str, texts: Iterable[object], style: str = "") -> str:
    opening = f'<{tag} class="{style}">' if style else f"<{tag}>"
    return "".join([f"{opening}{escape(text)}</{tag}>" for text in texts])


def _ratio(before: int, after: int) -> str:
    ratio = spell_ratio(before, after).replace("x", "\N{MULTIPLICATION SIGN}")
    return f'<span class="ratio {"worse" if after > before else "better"}">{ratio}</span>' if ratio else ""


def _best_pass(rows: list[tuple[str, Cost]], column: int) -> str:
    """Which pass lowered this figure most."""
    savings = [(old.minus(new), name) for (_, old), (name, new) in pairwise(rows)]
    saved, name = max(savings, key=lambda saving: saving[0][column], default=(Cost(), ""))
    if saved[column] <= 0:
        return "No pass saved any."
    return f"Most saved by <code>{escape(name)}</code>: <b>{escape(figures(saved._replace(dynamic=0))[column])}</b>"


def _cards(rows: list[tuple[str, Cost]]) -> str:
    first, last = rows[0][1], rows[-1][1]
    return "".join(
        f'<div class="card"><h3>{heading}</h3>'
        f"<p>{escape(figures(first)[at])} &rarr; <b>{escape(figures(last)[at])}</b> {_ratio(first[at], last[at])}</p>"
        f"<small>{_best_pass(rows, at)}</small></div>"
        for at, heading in enumerate(HEADINGS)
    )


def _cost_table(rows: list[tuple[str, Cost]]) -> str:
    lines = [f"<tr><th>after</th>{_cells('th', HEADINGS, 'number')}</tr>"]
    for (name, cost), (_, previous) in zip(rows, [rows[0], *rows], strict=False):
        columns = zip(figures(cost), previous, cost, strict=False)
        cells = [f'<td class="number">{_ratio(old, new)} {escape(figure)}</td>' for figure, old, new in columns]
        lines.append(f"<tr>{_cells('td', [name], 'code')}{''.join(cells)}</tr>")
    return "\n".join(lines)


def _line(subject: Subject) -> str:
    return f"{subject.place.line}:{subject.place.column}" if subject.place else ""


def _dearest_table(log: CostLog, pictures: Pictures) -> str:
    lines = [f"<tr>{_cells('th', ['line', 'op', ''])}{_cells('th', RANKING_HEADINGS, 'number')}</tr>"]
    for group in log.dearest():
        id, name = pictures.output_node(group.first)
        cells = _cells("td", [_line(group.subject), name], "code") + _cells("td", [group.gist])
        lines.append(f'<tr data-node="{id}">{cells}{_cells("td", group.figures, "number")}</tr>')
    return "\n".join(lines)


def _outcome(applied: bool, text: str) -> str:
    return f'<td><span class="outcome {"applied" if applied else "missed"}">{escape(text)}</span></td>'


def _reason_table(findings: list[Finding]) -> str:
    return "\n".join(
        f"<tr>{_cells('td', [count], 'number')}{_outcome(verdict.applied, verdict.outcome)}"
        f"{_cells('td', [verdict.reason])}</tr>"
        for verdict, count in count_by_reason(findings)
    )


def _subject_cell(subject: Subject | None) -> str:
    if subject is None:
        return "<td></td>"
    return f"<td><code>{escape(subject.value or '')}</code> <small>{escape(subject.op)}</small></td>"


def _remark_table(findings: list[Finding], pictures: Pictures) -> str:
    return "\n".join(
        f'<tr data-node="{pictures.input_node(op)}" data-from="{pictures.input_node(producer)}" '
        f'data-words="{"applied" if verdict.applied else "missed"} {escape(verdict.pass_name)}" '
        f'title="{escape(op.origin or op.place)}, in {escape(verdict.pass_name)}">{_cells("td", [_line(op)], "code")}'
        f"{_outcome(verdict.applied, verdict.outcome)}{_cells('td', [verdict.reason])}"
        f"{_subject_cell(producer)}{_subject_cell(op)}</tr>"
        for verdict, op, producer in findings
    )


def _diff_line(line: str) -> str:
    text = escape(line if len(line) <= _LONGEST_DIFF_LINE else f"{line[:_LONGEST_DIFF_LINE]} ...")
    return f'<span class="{_LINE_CLASSES[line[0]]}">{text}</span>' if line[0] in _LINE_CLASSES else f"{text}\n"


def _diff(diff: Diff) -> str:
    title = f"<code>{escape(diff.step.name)}</code>" + (
        f" on @{escape(diff.symbol)}" if diff.symbol is not None else ""
    )
    if not diff.lines:
        return f'<p class="unchanged">{title} changed nothing</p>'
    counts = f'<span class="better">+{diff.count_of("+")}</span> <span class="worse">-{diff.count_of("-")}</span>'
    pieces = [diff.lines[start : start + _LINES_AT_A_TIME] for start in range(0, len(diff.lines), _LINES_AT_A_TIME)]
    text = "".join([f"<pre>{''.join(map(_diff_line, piece))}</pre>" for piece in pieces])
    return f'<details><summary>{title} {counts}</summary><div class="diff">{text}</div></details>'


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def render_page(
    title: str, command: str, log: CostLog, pictures: Pictures, findings: list[Finding], diffs: Sequence[Diff]
) -> str:
    rows = log.rows()
    before, after = pictures.draw()
    legend = [
        f'<span style="background:{fill};border-color:{line}">{kind}</span>' for kind, (fill, line) in COLOURS.items()
    ]
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=_asset("page.js"),
        title=escape(title),
        command=escape(command),
        cards=_cards(rows),
        costs=_cost_table(rows),
        dynamic="A dynamic size counts as 1." if any(cost.dynamic for _, cost in rows) else "",
        dearest=_dearest_table(log, pictures),
        legend="".join(legend),
        before=before,
        after=after,
        reasons=_reason_table(findings),
        remarks=_remark_table(findings, pictures),
        diffs="\n".join(map(_diff, diffs)) or "<p>No pass was run.</p>",
        data=json.dumps(pictures.data()).replace("<", "\\u003c"),
    )
