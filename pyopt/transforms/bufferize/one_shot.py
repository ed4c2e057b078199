"""The whole of one-shot bufferization."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.func import Call, Func
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.transforms.bufferize import functions, marks
from pyopt.transforms.bufferize.analysis import Analysis
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.flow import Flow
from pyopt.transforms.bufferize.interface import has_tensors
from pyopt.transforms.bufferize.options import Options
from pyopt.transforms.bufferize.rewriting import insert_copies, rewrite_on_buffers


def bufferize(root: Op, options: Options) -> None:
    """Put the tensors inside `root` into buffers. Every op must have a rule, or be left out by the options."""
    if fault := options.fault():
        raise root.plain_error(fault)
    for part in _parts(root, options):
        if isinstance(part, Func):
            functions.check_argument_attributes(part)
    analysis = None if options.copy_before_write else analyze(root, options)
    if analysis and options.test_analysis_only:
        return _annotate(root, analysis)
    rewriter, parts = Bufferizer(Flow(options)), _parts(root, options)
    for part in parts:
        insert_copies(part, analysis if analysis and _is_analyzed(part, options) else Flow(options))
    if not _is_modular(root, options):
        return rewrite_on_buffers(root, rewriter)
    # A call that has no tensors, or none any more, counts on the result types that it has seen.
    settled = _callees([op for op in root.walk() if isinstance(op, Call) and not has_tensors(op)], rewriter.flow)
    for part in parts:
        rewrite_on_buffers(part, rewriter)
        settled |= _callees(rewriter.new_ops, rewriter.flow)
        if isinstance(part, Func) and not part.is_declaration:
            if options.function_boundary_type_conversion == "infer-layout-map" and part not in settled:
                functions.infer_result_layouts(part, rewriter)
            for name in (functions.LAYOUT, functions.WRITABLE):
                functions.set_argument_attributes(part, name, {})
    return None


def analyze(root: Op, options: Options) -> Analysis:
    """Decide which operands inside `root` are used in place, and change nothing."""
    analysis = Analysis(options)
    if not _is_modular(root, options):
        analysis.analyze(root)
        return analysis
    ordered, recursive = functions.callees_first(root)
    for function in ordered:
        if analysis.is_allowed(function) and _is_analyzed(function, options):
            analysis.analyze(function)
            analysis.summaries[function] = functions.summarize(function, analysis)
    for function in recursive:
        if analysis.is_allowed(function) and _is_analyzed(function, options):
            analysis.analyze(function)
    return analysis


def _callees(ops: Sequence[Op], flow: Flow) -> set[Op | None]:
    return {flow.symbols.lookup(op, op.callee) for op in ops if isinstance(op, Call) and op.block}


def _is_modular(root: Op, options: Options) -> bool:
    return options.bufferize_function_boundaries and bool(root.traits & Trait.SYMBOL_TABLE)


def _is_analyzed(part: Op, options: Options) -> bool:
    if not options.bufferize_function_boundaries:
        return True
    is_asked = not options.dialect_filter or part.dialect in options.dialect_filter
    return isinstance(part, Func) and is_asked and part.sym_name.value not in options.no_analysis_func_filter


def _parts(root: Op, options: Options) -> Sequence[Op]:
    """What is rewritten at one time. Inner modules have their own boundaries, and are left alone."""
    if not _is_modular(root, options):
        return [root]
    ordered, recursive = functions.callees_first(root)
    others = [op for op in root.body.ops if not (isinstance(op, Func) or op.traits & Trait.SYMBOL_TABLE)]
    return [*ordered, *recursive, *others]


def _annotate(root: Op, analysis: Analysis) -> None:
    options = analysis.options
    for part in _parts(root, options):
        if _is_analyzed(part, options):
            marks.annotate_decisions(part, analysis)
            if options.dump_alias_sets:
                marks.annotate_alias_sets(part, analysis)
            if isinstance(part, Func) and part in analysis.summaries:
                functions.annotate_summary(part, analysis)
    if options.print_conflicts:
        marks.annotate_conflicts(analysis)
