"""Where `pyopt` and `python -m pyopt` begin."""

import gc


def main() -> None:
    gc.disable()  # Before the imports, which make objects enough for dozens of collections and no garbage.
    from pyopt.cli import opt

    opt.main()


if __name__ == "__main__":
    main()
