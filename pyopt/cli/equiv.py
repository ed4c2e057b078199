"""`pyopt-equiv BEFORE AFTER` and `pyopt-equiv INPUT --dumps LOG`"""

from __future__ import annotations

from functools import partial

import click

from pyopt.checking import check_equivalence, overall
from pyopt.checking.equivalence import MAX_STEPS, PROOF_SECONDS
from pyopt.checking.private_functions import without_specialized
from pyopt.cli.arrays import read_arrays, save_counterexample
from pyopt.cli.errors import run_command
from pyopt.cli.plugins import load_plugins
from pyopt.cli.run import HELP_FLAGS, STATUS, plugin_option, read_program
from pyopt.cli.streams import write_output
from pyopt.cli.weights import put_weights, supply_weights, weights_option
from pyopt.interpreter.entry_points import choose_function
from pyopt.interpreter.exchange import import_arguments
from pyopt.support.diagnostics import Error
from pyopt.support.progress import Progress
from pyopt.syntax.printer import print_op

_BAD_INPUT = 2


@click.command(context_settings=HELP_FLAGS)
@click.argument("before")
@click.argument("after", required=False)
@click.option(
    "--dumps",
    metavar="LOG",
    help="In place of AFTER: find the first pass that changed a value, in the log or the folder "
    "that --mlir-print-ir-after-all wrote.",
)
@click.option("--every-dump", is_flag=True, help="With --dumps: run each dump, however long a run takes.")
@click.option("--save-before", metavar="FILE", help="With --dumps: where to save the IR that the faulty pass got.")
@click.option("--function", "name", metavar="NAME", help="Compare only this function.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The seed of the inputs.")
@click.option(
    "--trials",
    type=click.IntRange(1),
    metavar="N",
    help="Sets of inputs for each function. Default: 2 to 128, by cost.",
)
@click.option(
    "--max-steps", type=click.IntRange(1), default=MAX_STEPS, metavar="N", help="Give up on a run after so many ops."
)
@click.option("--save-inputs", metavar="IN.npz", help="Where to save the first inputs that show a difference.")
@click.option("--inputs", metavar="IN.npz", help="Run one function on these arrays, in place of random ones.")
@click.option("--prove", is_flag=True, help="Agree only on a proof for all inputs. Needs the z3-solver package.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=PROOF_SECONDS,
    metavar="SECONDS",
    help=f"For each function's proof. Default: {PROOF_SECONDS:g}.",
)
@weights_option
@plugin_option
@click.version_option(package_name="pyopt")
def main(
    plugins: tuple[str, ...],
    before: str,
    after: str | None,
    dumps: str | None,
    every_dump: bool,
    save_before: str | None,
    name: str | None,
    seed: int,
    trials: int | None,
    max_steps: int,
    save_inputs: str | None,
    inputs: str | None,
    prove: bool,
    time_limit: float,
    weights: tuple[str, ...],
) -> None:
    """Run each function of two MLIR files on the same seeded inputs. Without --prove this is testing, not proof.

    AFTER must agree wherever BEFORE is defined: integers exactly, and floats within a tolerance for their type.
    With --dumps, BEFORE is what the compiler was given. One of the files may be - for standard input.

    \b
    Exit status:
      0  they agree
      1  they differ
      2  bad input
      3  undecided
    """

    if (after is None) == (dumps is None):
        raise click.UsageError("give either AFTER or --dumps LOG")
    if dumps is None and (every_dump or save_before):
        raise click.UsageError("--every-dump and --save-before need --dumps")
    check = partial(check_equivalence, seed=seed, max_steps=max_steps, proof_seconds=time_limit if prove else None)

    def run() -> int:
        load_plugins(plugins)
        if before == "-" and "-" in (after, dumps):
            raise Error("only one of the files can be standard input")
        return compare(after or "") if dumps is None else hunt(dumps)

    def hunt(log: str) -> int:
        from pyopt.cli.dumps import hunt_in_log
        from pyopt.hunting.dumps.judging import Judge

        old = read_program(before)
        tensors = supply_weights(weights, old)
        only = choose_function(old, name) if name or inputs else None
        arrays = read_arrays(inputs) if inputs else None
        if only and arrays is not None:
            import_arguments(only, arrays)  # Arrays that do not fit are no dump's fault.
        judge = Judge(partial(check, inputs=arrays), trials)
        found = hunt_in_log(old, log, only, judge, partial(put_weights, tensors), every_dump)
        print("\n".join(found.lines))
        if found.fault and (save_inputs or prove or not inputs):
            print(save_counterexample(found.fault.verdict, save_inputs))
        if found.fault and save_before:
            write_output(save_before, [print_op(found.fault.last_right)])
        return STATUS[found.outcome]

    def compare(after: str) -> int:
        old, new = read_program(before), read_program(after)
        supply_weights(weights, old, new)
        only = choose_function(old, name) if name or inputs else None
        arrays = read_arrays(inputs) if inputs else None
        with Progress().checking("") as update:
            verdicts = check(old, new, only=only, trials=trials, progress=update, inputs=arrays)
        if only is None:
            verdicts = without_specialized(verdicts, old, new)
        path = save_inputs
        for verdict in verdicts:
            print(verdict)
            if verdict.outcome == "differ" and (path or prove or not inputs):
                print(f"  {save_counterexample(verdict, path)}")
                path = None
        if not verdicts:
            print("undecided: there is no function to run in both files")
        return STATUS[overall(verdicts)]

    # Status 1 is kept for a difference, so no failure may end in it.
    run_command(run, on_error=_BAD_INPUT, on_crash=STATUS["undecided"])
