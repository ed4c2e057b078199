"""`pyopt [flags] [FILE|-] [-o FILE]`. Whatever a plain run does not need is imported where it is used."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from itertools import chain
from time import perf_counter
from types import SimpleNamespace

from pyopt.cli.arguments import CommandLine, read_command_line
from pyopt.cli.errors import report, report_crash, run_command, show
from pyopt.cli.streams import is_stream, read_input, write_output
from pyopt.cli.watching import Watchers
from pyopt.ir.core import Op
from pyopt.ir.verifier import verify
from pyopt.passes.pipeline import Nest, check_anchor, run_pipeline
from pyopt.support.diagnostics import Error, Source, collecting
from pyopt.support.recursion import deep_recursion
from pyopt.syntax.printer import PrintOptions, print_op, print_pieces
from pyopt.syntax.reader import parse
from pyopt.syntax.sources import refuse_leading_marker, split_source


def _print_options(settings: SimpleNamespace) -> PrintOptions:
    hex_above = settings.mlir_print_elementsattrs_with_hex_if_larger
    return PrintOptions(
        generic=settings.mlir_print_op_generic,
        local_scope=settings.mlir_print_local_scope,
        syntax=settings.print_syntax,
        hex_above=None if hex_above < 0 else hex_above,
        elide_above=settings.mlir_elide_elementsattrs_if_larger,
        elide_resources_above=settings.mlir_elide_resource_strings_if_larger,
        locations=settings.mlir_print_debuginfo,
        keep_names=settings.keep_names,
        unique_names=settings.mlir_print_unique_ssa_ids,
        names_from_locations=settings.mlir_use_nameloc_as_prefix,
        pretty_locations=settings.mlir_pretty_debuginfo,
        skip_regions=settings.mlir_print_skip_regions,
    )


class Job:
    """One run of the command, over every section of its input."""

    def __init__(self, line: CommandLine, settings: SimpleNamespace) -> None:
        self.line = line
        self.settings = settings
        self.options = _print_options(settings)
        self.pipeline = line.pipeline(settings.pass_pipeline)
        self.steps = self.pipeline.steps if isinstance(self.pipeline, Nest) else self.pipeline
        self.watchers = Watchers(settings, {name for name, _ in line.flags}, self.options, self.steps)
        self.instruments = self.watchers.instruments
        self.insight = self.watchers.insight
        self.failed = False
        self.parsing_time = self.output_time = 0.0

    def run(self) -> int:
        start, path = perf_counter(), self.settings.output
        pieces = self.process_file()
        if self.insight:
            self.insight.close(not self.failed)
        if not is_stream(path) and not self.failed:  # Last, so that a run that fails leaves the file as it was.
            self.write(pieces)
        self.watchers.print_measures(self.parsing_time, self.output_time, perf_counter() - start)
        return int(self.failed)

    def write(self, pieces: Iterable[str]) -> None:
        start = perf_counter()
        write_output(self.settings.output, pieces)
        self.output_time += perf_counter() - start

    def process_file(self) -> Iterable[str]:
        """The output that is still to be written."""
        settings = self.settings
        if settings.file == "-" and os.isatty(0):
            print("(reading standard input; Ctrl-D ends it, and 'pyopt --help' lists the flags)", file=sys.stderr)
        outputs: list[Iterable[str]] = []
        # Nothing is lost by writing to a stream, so it gets each section at once, after what its passes printed.
        deliver = self.write if is_stream(settings.output) else outputs.append
        for number, section in enumerate(split_source(read_input(settings.file), settings.split_input_file)):
            if number:
                deliver([f"{settings.output_split_marker}\n"])
            deliver(self.process_section(section))
        return chain.from_iterable(outputs)

    def process_section(self, section: Source) -> Iterable[str]:
        """The section's output. A failure is reported, leaves none, and does not stop the next section."""
        output: Iterable[str] = ()
        errors: list[Error] = []
        try:
            with collecting() as emitted:
                output = self.transform(section)
        except Error as error:
            errors = [error]
        except BrokenPipeError:
            raise
        except Exception as fault:
            report_crash(fault, section, self.line.to_repeat())
            self.failed = True
        remarks = self.insight.take_remarks() if self.insight else []
        if self.settings.verify_diagnostics:
            from pyopt.cli.expectations import mismatches

            diagnostics = [("remark", Error(*remark)) for remark in remarks] + emitted
            diagnostics += [("error", error) for error in errors]
            errors = mismatches(section, diagnostics, self.settings.verify_diagnostics == "only-expected")
        else:
            for kind, diagnostic in emitted:
                report(diagnostic, kind)
            for message, place in remarks:
                show("remark", message, place and place._replace(source=None))  # Without its line, to be one line.
        for fault_in_input in errors:
            report(fault_in_input)
            self.failed = True
        return output

    @deep_recursion()
    def transform(self, section: Source) -> Iterable[str]:
        settings, start = self.settings, perf_counter()
        refuse_leading_marker(section, settings.split_input_file)
        root = self.parse(section)
        self.parsing_time += perf_counter() - start
        if settings.verify_roundtrip:
            self.check_roundtrip(root)
        if isinstance(self.pipeline, Nest):
            check_anchor(root, self.pipeline)
        if settings.dump_pass_pipeline:
            print(f"Pass Manager with {len(self.steps)} passes:\n{Nest(root.name, self.steps)}\n", file=sys.stderr)
        run_pipeline(root, self.steps, self.instruments, settings.verify_each)

        start = perf_counter()
        pieces = print_pieces(root, self.options)
        self.output_time += perf_counter() - start
        return pieces if self.options.local_scope else chain(pieces, ["\n"])

    def parse(self, source: Source) -> Op:
        root = parse(
            source,
            allow_unregistered=self.settings.allow_unregistered_dialect,
            implicit_module=not self.settings.no_implicit_module,
            keep_names=self.settings.keep_names or self.insight is not None,
        )
        verify(root)
        return root

    def check_roundtrip(self, root: Op) -> None:
        exact = PrintOptions(generic=True, locations=True)
        reference = print_op(root, exact)
        for form, text in ("custom", print_op(root, PrintOptions())), ("generic", reference):
            try:
                copy = self.parse(Source(text, f"<{form} form>"))
            except Error as error:
                raise root.plain_error(f"the {form} form does not read back: {error}") from None
            # Custom form has no place for the locations of what it leaves out.
            compared = exact._replace(locations=form == "generic")
            if print_op(copy, compared) != print_op(root, compared):
                raise root.plain_error(f"the {form} form reads back as different IR")


def _run() -> int:
    if "_PYOPT_COMPLETE" in os.environ:
        from pyopt.cli.command import complete

        complete()
    line = read_command_line(sys.argv[1:])
    settings = line.settings()
    if plugins := settings.load_dialect_plugin + settings.load_pass_plugin:
        from pyopt.cli.plugins import load_plugins

        load_plugins(plugins)
    if settings.help is not None or settings.list_passes or settings.show_dialects or settings.version:
        from pyopt.cli.about import about

        write_output("-", [about(settings)])
        return 0
    return Job(line, settings).run()


def main() -> None:
    run_command(_run)
