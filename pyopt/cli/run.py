"""`pyopt-run FILE [--function NAME] [--inputs IN.npz] [-o OUT.npz]`"""

from __future__ import annotations

import click
import numpy as np

from pyopt.checking import Inputs
from pyopt.checking.expected import check_expected
from pyopt.checking.trials import run_trial
from pyopt.cli.arrays import read_arrays, write_arrays
from pyopt.cli.errors import run_command, show
from pyopt.cli.plugins import load_plugins
from pyopt.cli.streams import read_input
from pyopt.cli.weights import supply_weights, weights_option
from pyopt.interpreter import Array, Machine, Unsupported
from pyopt.interpreter.entry_points import choose_function
from pyopt.interpreter.exchange import export_arguments, export_array, import_arguments
from pyopt.interpreter.functions import named_outputs
from pyopt.interpreter.printing import printed_text
from pyopt.ir.core import Op
from pyopt.ir.types import Type
from pyopt.ir.verifier import verify
from pyopt.syntax.reader import parse

STATUS = {"agree": 0, "differ": 1, "undecided": 3}
HELP_FLAGS = {"help_option_names": ["-h", "--help"]}
plugin_option = click.option(
    "--load-dialect-plugin",
    "--load-pass-plugin",
    "plugins",
    multiple=True,
    metavar="FILE",
    help="Run a Python file that registers ops and how they execute. May be repeated.",
)


def read_program(path: str) -> Op:
    """Ops of unknown dialects are an error only if they come to be executed."""
    root = parse(read_input(path), allow_unregistered=True)
    verify(root)
    return root


def _spell(array: Array, type: Type) -> str:
    data = export_array(array, type)
    if array.undefined is None or data.size > np.get_printoptions()["threshold"]:
        return np.array2string(data, separator=", ")
    return np.array2string(np.where(array.undefined, "?", data.astype(str)), separator=", ", formatter={"all": str})


@click.command(context_settings=HELP_FLAGS)
@click.argument("file")
@click.option("--function", "name", metavar="NAME", help="The function to run. Default: main, or the only public one.")
@click.option("--inputs", metavar="IN.npz", help="Arrays named arg0, arg1, ... Default: seeded random ones.")
@click.option("-o", "--output", metavar="OUT.npz", help="Save result0, result1, ... here instead of printing them.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The seed of the random inputs.")
@click.option("--save-inputs", metavar="IN.npz", help="Also save the inputs that were used.")
@click.option("--reference", is_flag=True, help="Run structured ops element by element, in loop order. Slow.")
@click.option(
    "--expect", metavar="OUT.npz", help="Compare with these results. Status: 1 if they differ, 3 if undecided."
)
@weights_option
@plugin_option
@click.version_option(package_name="pyopt")
def main(
    plugins: tuple[str, ...],
    file: str,
    name: str | None,
    inputs: str | None,
    output: str | None,
    seed: int,
    save_inputs: str | None,
    reference: bool,
    expect: str | None,
    weights: tuple[str, ...],
) -> None:
    """Execute a function of an MLIR file with NumPy. FILE may be - for standard input.

    The final contents of a memref argument are given after the results, under the argument's name.
    """

    def run() -> int:
        load_plugins(plugins)
        root = read_program(file)
        function = choose_function(root, name)
        supply_weights(weights, root)
        expected = read_arrays(expect) if expect else None
        machine = Machine("reference" if reference else "fast")
        machine.short_circuits = True
        try:
            if inputs is None:
                trial = Inputs(function, machine, seed).run(0)
            else:
                trial = run_trial(machine, function, import_arguments(function, read_arrays(inputs)))
        except Unsupported as error:
            error.place = error.place or function.place()
            raise
        if save_inputs:
            write_arrays(save_inputs, export_arguments(function, trial.arguments))
        print(printed_text(machine.printed), end="")
        named = list(zip(named_outputs(function), trial.outputs, strict=True))
        for (label, type), array in named:
            if count := int(array.mask.sum()):
                show("warning", f"{count} of the {array.data.size} elements of {label} are uninitialised or poison")
            if output is None and expected is None:
                print(f"{label}: {type}\n{_spell(array, type)}")
        if output is not None:
            write_arrays(output, {label: export_array(array, type) for (label, type), array in named})
        if expected is None:
            return 0
        verdict = check_expected(function, trial, expected)
        print(verdict)
        return STATUS[verdict.outcome]

    run_command(run)
