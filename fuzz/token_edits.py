"""Edit one token of a valid file, and check that pyopt and mlir-opt accept the same edits and print the same text.

python fuzz/token_edits.py --count 20000 --seed 1 test ../shared/conformance
"""

from __future__ import annotations

import argparse
import os
import random
import re
import subprocess
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import unified_diff
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import pyopt

MARKER = "// -----\n"
BATCH_SIZE = 100
LONGEST_SAMPLE = 1500
GENERIC_SHARE = 0.25
TOKEN = re.compile(
    r"""(?P<op>"[a-z_]+\.[\w.]+"|[a-z_]+\.[\w.]+) | (?P<string>"(?:[^"\\\n]|\\.)*")
      | (?P<value>%[\w$.-]+(?:\#\d+)?) | (?P<block>\^[\w$.-]+) | (?P<symbol>@[\w$.]+) | (?P<alias>[#!][\w$.]+)
      | (?P<size>(?<=[<x])(?:\d+|[?*])x)
      | (?P<number>0x[0-9A-Fa-f]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)
      | (?P<type>(?:[su]?i\d+|b?f\d\w*|index)\b) | (?P<word>[A-Za-z_][\w$.]*)
      | (?P<punctuation>->|\S)""",
    re.VERBOSE,
)
TYPE = re.compile(r"\b(?:(?:tensor|memref|vector)<(?:[^<>]|<[^<>]*>)*>|(?:[su]?i\d+|b?f\d\w*|index)\b)")
MEANINGFUL = "number", "size", "type", "op"
RARE_TOKENS = {
    "number": ["0", "1", "-1", "2", "0.5", "0x10", "4294967296", "9223372036854775807", "-9223372036854775808"],
    "size": ["", "0x", "1x", "?x", "*x", "[2]x", "2x2x"],
    "type": ["i0", "i1", "si8", "ui8", "index", "f16", "none", "complex<f32>", "vector<2xf32>", "tensor<f32>"],
}


class Verdict(NamedTuple):
    """`detail` is the printed text, or what went wrong."""

    outcome: str
    detail: str


def samples_in(text: str) -> Iterator[str]:
    """Each top-level op of a file, without comments, after the aliases that it uses."""
    for case in text.split(MARKER):
        pieces = re.split(r"\n(?=[#!a-z\"%])", re.sub(r"\s*//.*", "", case))
        aliases = [piece for piece in pieces if piece.startswith(("#", "!"))]
        for piece in pieces:
            if piece.strip() and piece not in aliases:
                for alias in reversed(aliases):
                    if re.search(re.escape(re.split(r"[\s=]", alias)[0]) + r"\b", piece):
                        piece = f"{alias}\n{piece}"
                yield f"{piece.strip()}\n"


def read_samples(paths: Iterable[Path]) -> list[str]:
    """The short samples that pyopt accepts."""
    files = sorted(file for path in paths for file in ([path] if path.is_file() else path.rglob("*.mlir")))
    samples = dict.fromkeys(sample for file in files for sample in samples_in(file.read_text("utf-8")))
    return [text for text in samples if len(text) <= LONGEST_SAMPLE and run_pyopt(text).outcome == "accepts"]


def run_pyopt(text: str, generic: bool = False) -> Verdict:
    try:
        module = pyopt.parse(text, allow_unregistered=True)
        return Verdict("accepts", pyopt.to_text(module, generic=generic).strip())
    except pyopt.Error as error:
        return Verdict("rejects" if error.place else "crashes", error.message)
    except Exception as fault:
        return Verdict("crashes", repr(fault))


def run_reference(tool: str, texts: Sequence[str], generic: bool = False) -> list[Verdict]:
    """One process judges all the texts. A batch that kills it is halved until the culprit stands alone."""
    command = [tool, "--split-input-file", "--allow-unregistered-dialect", "--mlir-disable-threading"]
    command += ["--mlir-print-op-generic"] * generic
    try:
        done = subprocess.run(
            command,
            input=MARKER.join(texts),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=20,
            env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
        )
    except subprocess.TimeoutExpired:
        done = None
    if done is None or done.returncode not in (0, 1) or done.stdout.count(MARKER) != len(texts) - 1:
        if len(texts) == 1:
            return [Verdict("crashes", "")]
        middle = len(texts) // 2
        return run_reference(tool, texts[:middle], generic) + run_reference(tool, texts[middle:], generic)
    starts = list(accumulate(text.count("\n") + 1 for text in texts))
    errors: dict[int, str] = {}
    for line, message in re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", done.stderr, re.M):
        errors.setdefault(bisect_left(starts, int(line)), message)
    outputs = [output.strip() for output in done.stdout.split(MARKER)]
    return [
        Verdict("accepts", text) if text else Verdict("rejects", errors.get(at, "")) for at, text in enumerate(outputs)
    ]


def batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    return (texts[start : start + BATCH_SIZE] for start in range(0, len(texts), BATCH_SIZE))


class Editor:
    def __init__(self, samples: Sequence[str], seed: int) -> None:
        self.samples = samples
        self.random = random.Random(seed)
        found = dict.fromkeys((token.lastgroup, token[0]) for sample in samples for token in TOKEN.finditer(sample))
        self.vocabulary: dict[str | None, list[str]] = defaultdict(list)
        for kind, token in found:
            self.vocabulary[kind].append(token)

    def edit(self, everywhere: bool) -> str:
        text = self.random.choice(self.samples)
        if self.random.random() < GENERIC_SHARE:
            text = f"{run_pyopt(text, generic=True).detail}\n"
        tokens = list(TOKEN.finditer(text))
        # Choosing the kind first keeps punctuation from taking most of the edits.
        kinds = sorted({token.lastgroup or "" for token in tokens})
        kind = self.random.choice([kind for kind in kinds if kind in MEANINGFUL or not everywhere] or kinds)
        alike = [token for token in tokens if token.lastgroup == kind]
        old = self.random.choice(alike)
        options = self._replacements(old[0], kind, [token[0] for token in alike])
        if not everywhere:
            stranger = self.random.choice(tokens)[0]
            options += ["", f"{old[0]} {old[0]}", f"{stranger} {old[0]}", stranger]
        new = self.random.choice([option for option in options if option != old[0]] or [""])
        if everywhere and (type := next((t for t in TYPE.finditer(text) if t.start() <= old.start() < t.end()), None)):
            edited = text[type.start() : old.start()] + new + text[old.end() : type.end()]
            return TYPE.sub(lambda other: edited if other[0] == type[0] else other[0], text)
        return text[: old.start()] + new + text[old.end() :]

    def _replacements(self, old: str, kind: str, nearby: list[str]) -> list[str]:
        known = self.vocabulary[kind] or nearby
        relatives = [token for token in known if token[:5] == old[:5]] or known
        sources = nearby, nearby, known, relatives, RARE_TOKENS.get(kind, relatives), RARE_TOKENS.get(kind, known)
        return [self.random.choice(source) for source in sources]


def disagreement(ours: Verdict, theirs: Verdict) -> str | None:
    """A description that differences of one kind share."""
    if ours.outcome == theirs.outcome == "accepts" and ours.detail != theirs.detail:
        changes = list(unified_diff(theirs.detail.split("\n"), ours.detail.split("\n"), n=0))[3:]
        return "prints differently: " + " ".join(re.findall(r"\w+\.\w+", changes[0])[:1])
    if ours.outcome != "crashes" and theirs.outcome in (ours.outcome, "crashes"):
        return None
    message = theirs.detail if ours.outcome == "accepts" else ours.detail
    return f"pyopt {ours.outcome}: " + re.sub(r"'\w+<.*>'|\d+", "_", message)[:140]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="files of valid IR, or folders of them")
    parser.add_argument("--count", type=int, default=1500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--everywhere", action="store_true", help="edit all copies of a type alike, to reach verifiers")
    parser.add_argument("--reference", default="mlir-opt-22")
    parser.add_argument("--keep", type=Path, help="write the edits that differ to this file")
    options = parser.parse_args()

    samples = [
        text
        for batch in batches(read_samples(options.paths))
        for text, verdict in zip(batch, run_reference(options.reference, batch), strict=True)
        if verdict.outcome == "accepts"
    ]
    editor = Editor(samples, options.seed)
    outcomes: Counter[str] = Counter()
    differences: dict[str, list[str]] = defaultdict(list)
    for number, batch in enumerate(batches([editor.edit(options.everywhere) for _ in range(options.count)])):
        generic = number % 4 == 3
        for text, theirs in zip(batch, run_reference(options.reference, batch, generic), strict=True):
            ours = run_pyopt(text, generic)
            outcomes[f"reference {theirs.outcome}, pyopt {ours.outcome}"] += 1
            if kind := disagreement(ours, theirs):
                differences[kind].append(text)

    print(f"{options.count} edits of {len(samples)} samples; {sum(map(len, differences.values()))} differ")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6} {outcome}")
    for kind, texts in sorted(differences.items()):
        print(f"{len(texts):6} {kind}")
    if options.keep:
        kept = [f"// {kind}\n{text}" for kind, texts in sorted(differences.items()) for text in sorted(texts, key=len)]
        options.keep.write_text(MARKER.join(kept), "utf-8")
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(main())
