"""Coverage-guided fuzzing of the parser, the verifier and the printer, with atheris.

    python fuzz/parser_bytes.py test -max_total_time=300 -seed=1

Paths name files of valid IR to start from; flags go to libFuzzer, which saves a failing input as `crash-*`.
Any text must give a located error, or IR whose printed forms are valid too.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris


def check(data: bytes) -> None:
    import pyopt

    try:
        module = pyopt.parse(data.decode(errors="replace"), allow_unregistered=True)
    except pyopt.Error as error:
        assert error.place is not None, error
        return
    for options in {}, {"generic": True}, {"locations": True}:
        pyopt.parse(pyopt.to_text(module, **options), allow_unregistered=True)


def main() -> None:
    flags = [argument for argument in sys.argv[1:] if argument.startswith("-")]
    # pyopt loads its dialects as it meets them, so it is imported and run inside this block.
    with atheris.instrument_imports(include=["pyopt"]), TemporaryDirectory() as corpus:
        from token_edits import LONGEST_SAMPLE, read_samples

        for number, sample in enumerate(read_samples(Path(path) for path in sys.argv[1:] if path not in flags)):
            Path(corpus, str(number)).write_text(sample, "utf-8")
        atheris.Setup([sys.argv[0], corpus, f"-max_len={LONGEST_SAMPLE}", "-timeout=10", *flags], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
