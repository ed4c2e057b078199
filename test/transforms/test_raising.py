"""Each rewrite of the two IREE passes fires where it should, says why it does not elsewhere, and keeps the values."""

from itertools import permutations

import pytest

import pyopt
from pyopt.checking import check_equivalence, overall
from pyopt.rewrite.observers import recording

RAISE = "iree-global-opt-raise-special-ops"
PREPROCESS = "iree-dispatch-creation-fusion-preprocessing"
UNSIGNED = "{cast = #linalg.type_fn<cast_unsigned>}"
SQUARE = "tensor<2x2xf32>"


def generic(name, loops, inputs, output, body, reduced=""):
    """Operands are (value, type, subscripts), and an output with no value is empty. The body yields its last word."""
    value, type, _ = output
    empty = "" if value else f"%{name}_init = tensor.empty() : {type}"
    elements = [type[7:-1].split("x")[-1] for _, type, _ in (*inputs, output)]
    arguments = [f"%{letter}: {element}" for letter, element in zip("xy"[: len(inputs)] + "o", elements, strict=True)]
    maps = [f"affine_map<({', '.join(loops)}) -> ({subscripts})>" for _, _, subscripts in (*inputs, output)]
    iterators = ['"reduction"' if loop in reduced else '"parallel"' for loop in loops]
    ins = f"ins({', '.join(each[0] for each in inputs)} : {', '.join(each[1] for each in inputs)})" if inputs else ""
    statements, _, yielded = body.rpartition(" ")
    return f"""{empty}
      %{name} = linalg.generic {{indexing_maps = [{", ".join(maps)}], iterator_types = [{", ".join(iterators)}]}}
          {ins} outs({value or f"%{name}_init"} : {type}) {{
      ^bb0({", ".join(arguments)}):
        {statements}
        linalg.yield {yielded} : {elements[-1]}
      }} -> {type}
    """


def function(result, body, **arguments):
    listed = ", ".join(f"%{name}: {type}" for name, type in arguments.items())
    return f"func.func @f({listed}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def run(text, pass_name):
    """The optimised text and the remarks, once the interpreter has found the values unchanged."""
    module = pyopt.parse(text)
    with recording() as heard:
        pyopt.run_passes(module, pass_name)
    remarks = heard.remarks
    output = pyopt.to_text(module)
    # Reading the text again rebuilds the bodies of named ops, as any user of the output would.
    for optimised in module, pyopt.parse(output):
        verdicts = check_equivalence(pyopt.parse(text), optimised)
        assert overall(verdicts) == "agree", [str(verdict) for verdict in verdicts]
    return output, remarks


def extension(op="extsi", *, wide="i32", cast="", read="i, j", extended="%x"):
    narrow, operand, result = "tensor<2x2xi8>", f"tensor<2x2x{wide}>", "tensor<2x2xi32>"
    body = f"%v = arith.{op} {extended} : i8 to {wide} %v"
    text = generic("w", "ij", [("%b", narrow, read)], (None, operand, "i, j"), body)
    text += f"%r = linalg.matmul {cast} ins(%a, %w : {operand}, {operand}) outs(%c : {result}) -> {result}"
    return function(result, text, a=operand, b=narrow, c=result, k="i8")


def extended_window(pooling):
    image, window, result = "tensor<1x3x1xi32>", "tensor<2xi32>", "tensor<1x2x1xi32>"
    text = generic("w", "i", [("%b", "tensor<2xi8>", "i")], (None, window, "i"), "%v = arith.extsi %x : i8 to i32 %v")
    text += f"%r = linalg.pooling_nwc_{pooling} ins(%a, %w : {image}, {window}) outs(%c : {result}) -> {result}"
    return function(result, text, a=image, b="tensor<2xi8>", c=result)


def transposed_matmul(extra="", written="j, i"):
    narrow, result = "tensor<2x2xi8>", "tensor<2x2xi32>"
    text = generic("w", "ij", [("%b", narrow, "i, j")], (None, narrow, written), "%x")
    text += f"%r = linalg.matmul {extra} ins(%a, %w : {narrow}, {narrow}) outs(%c : {result}) -> {result}"
    return function(result, text, a=narrow, b=narrow, c=result)


def softmax(*, maximum="maximumf", lowest="0xFF800000", zero="0.0", axis="j", one=None, written="i, j", peak="%a"):
    row, kept = "tensor<2xf32>", "j" if axis == "i" else "i"

    def whole(value):
        return value, SQUARE, "i, j"

    def reduce(name, source, op, start):
        return f"""%{name}_start = arith.constant {start} : f32
          %{name}_empty = tensor.empty() : {row}
          %{name}_fill = linalg.fill ins(%{name}_start : f32) outs(%{name}_empty : {row}) -> {row}
        """ + generic(name, "ij", [whole(source)], (f"%{name}_fill", row, kept), binary(op, "%x, %o"), axis)

    def binary(op, operands="%x, %y"):
        return f"%v = arith.{op} {operands} : f32 %v"

    text = reduce("m", peak, maximum, lowest)
    text += generic("d", "ij", [whole("%a"), ("%m", row, kept)], whole(None), binary("subf"))
    text += generic("e", "ij", [whole("%d")], whole(None), "%v = math.exp %x : f32 %v")
    text += reduce("s", "%e", "addf", zero)
    if one:
        text += f"%one = arith.constant {one} : f32\n"
        text += generic("q", "i", [("%s", row, "i")], (None, row, "i"), binary("divf", "%one, %x"))
    scale = "%q" if one else "%s", row, kept
    text += generic("r", "ij", [whole("%e"), scale], (None, SQUARE, written), binary("mulf" if one else "divf"))
    return function(SQUARE, text, a=SQUARE, b=SQUARE)


def gather(source, indices, result="tensor<2x3xf32>", written="i, j"):
    body = f"%i = linalg.index 0 : index %j = linalg.index 1 : index %v = tensor.extract %a[{indices}] : {source} %v"
    text = "%zero = arith.constant 0 : index\n" + generic("r", "ij", [], (None, result, written), body)
    return function(result, text, a=source)


def view(read):
    source, result = "tensor<3x3x3xf32>", "tensor<3xf32>"
    return function(result, generic("r", "i", [("%a", source, read)], (None, result, "i"), "%x"), a=source)


def fill(loops, written, yielded="%k"):
    return function(SQUARE, generic("r", loops, [], ("%a", SQUARE, written), yielded), a=SQUARE, k="f32")


def splat_insert(window, source=SQUARE):
    result = "tensor<4x5xf32>"
    text = f"""%k = arith.constant dense<7.0> : {result}
      %r = tensor.insert_slice %a into %k{window} : {source} into {result}"""
    return function(result, text, a=source)


def rotation(join, *, rows="2", low="0, 0", high="0, 2", strides="1, 1", read="i, j", second="0, 2"):
    """With `rows="?"` the function still takes three rows, of which it rotates two."""
    given, whole = f"tensor<{rows.replace('?', '3')}x4xf32>", f"tensor<{rows}x4xf32>"
    text = f"""%s = tensor.cast %a : {given} to {whole}
      %t = tensor.cast %b : {given} to {whole}
      %low = tensor.extract_slice %s[{low}] [2, 2] [{strides}] : {whole} to {SQUARE}
      %high = tensor.extract_slice %s[{high}] [2, 2] [{strides}] : {whole} to {SQUARE}
    """ + generic("n", "ij", [("%high", SQUARE, read)], (None, SQUARE, "i, j"), "%v = arith.negf %x : f32 %v")
    if join == "concat":
        text += f"%r = tensor.concat dim(1) %n, %low : ({SQUARE}, {SQUARE}) -> {whole}"
    else:
        text += f"""%p = tensor.insert_slice %n into %t[0, 0] [2, 2] [1, 1] : {SQUARE} into {whole}
          %r = tensor.insert_slice %low into %p[{second}] [2, 2] [1, 1] : {SQUARE} into {whole}"""
    return function(whole, text, a=given, b=given)


def nested_insert(inner="[1] [2] [1]", outer="[2] [4] [1]", result="tensor<9xf32>", margin="%k"):
    middle = "tensor<4xf32>"
    text = f"""%f = linalg.fill ins({margin} : f32) outs(%m : {middle}) -> {middle}
      %g = linalg.fill ins(%k : f32) outs(%d : {result}) -> {result}
      %s = tensor.insert_slice %a into %f{inner} : tensor<2xf32> into {middle}
      %r = tensor.insert_slice %s into %g{outer} : {middle} into {result}"""
    return function(result, text, a="tensor<2xf32>", m=middle, d=result, k="f32", other="f32")


OWN_MAPS = f"indexing_maps = [{', '.join(f'affine_map<(m, n, k) -> ({s})>' for s in ('m, k', 'n, k', 'm, n'))}]"

FIRES = {
    "extension": (RAISE, extension(), "ins(%arg0, %arg1 :"),
    "extension of a window": (RAISE, extended_window("max"), "ins(%arg0, %arg1 :"),
    "transpose": (RAISE, transposed_matmul(), "linalg.matmul indexing_maps"),
    "transpose keeps the cast": (RAISE, transposed_matmul(UNSIGNED), f"{UNSIGNED} ins(%arg0, %arg1 :"),
    "softmax": (RAISE, softmax(), "linalg.softmax dimension(1)"),
    "softmax with maxnumf": (RAISE, softmax(maximum="maxnumf", lowest="-3.40282347E+38"), "linalg.softmax"),
    "softmax by reciprocal": (RAISE, softmax(one="1.0"), "linalg.softmax"),
    "gather": (RAISE, gather("tensor<3x2xf32>", "%j, %i"), "(d1, d0)"),
    "gather that broadcasts": (RAISE, gather("tensor<4x3x1xf32>", "%zero, %j, %zero"), "(0, d1, 0)"),
    "gather to view": (RAISE, gather("tensor<2x3x4xf32>", "%i, %j, %zero"), "[0, 0, 0] [2, 3, 1]"),
    "view": (RAISE, view("2, i, 1"), "[2, 0, 1] [1, 3, 1]"),
    "fill": (RAISE, fill("ij", "i, j"), "linalg.fill"),
    "pad": (RAISE, splat_insert("[1, 3] [2, 2] [1, 1]"), "low[1, 3] high[1, 0]"),
    "concatenated rotation": (RAISE, rotation("concat"), "arith.select"),
    "inserted rotation": (RAISE, rotation("insert"), "arith.select"),
    "concatenated rotation of some rows": (
        RAISE,
        rotation("concat", rows="?", low="1, 0", high="1, 2"),
        "arith.select",
    ),
    "inserted rotation of some rows": (RAISE, rotation("insert", rows="3", low="1, 0", high="1, 2"), "arith.select"),
    "inserted rotation of dynamic rows": (RAISE, rotation("insert", rows="?"), "arith.select"),
    "nested insert": (PREPROCESS, nested_insert(), "[3] [2] [1]"),
    "strided inner insert": (PREPROCESS, nested_insert(inner="[1] [2] [2]"), "[3] [2] [2]"),
    "outer insert adds an axis": (
        PREPROCESS,
        nested_insert(outer="[2, 1] [1, 4] [1, 1]", result="tensor<3x5xf32>"),
        "[2, 2] [1, 2] [1, 1]",
    ),
}

DECLINES = {
    "transposing extension": (RAISE, extension(read="j, i"), "not all identities"),
    "extension of an outside scalar": (RAISE, extension(extended="%k"), "its own input"),
    "signed extension, unsigned matmul": (RAISE, extension(cast=UNSIGNED), "signedness"),
    "unsigned extension, signed matmul": (RAISE, extension("extui"), "signedness"),
    "signed window, unsigned pooling": (RAISE, extended_window("max_unsigned"), "signedness"),
    "extension short of the accumulator": (RAISE, extension(wide="i16", cast=UNSIGNED), "accumulator"),
    "transpose into a matmul with maps": (RAISE, transposed_matmul(OWN_MAPS), "maps of its own"),
    "softmax over columns": (RAISE, softmax(axis="i"), "last axis"),
    "softmax from a higher start": (RAISE, softmax(lowest="-1.0"), "maximum"),
    "softmax with a minimum": (RAISE, softmax(maximum="minnumf", lowest="0.0"), "maximum"),
    "softmax with another tensor's maximum": (RAISE, softmax(peak="%b"), "maximum"),
    "softmax whose sum starts at one": (RAISE, softmax(zero="1.0"), "their sum"),
    "softmax doubled": (RAISE, softmax(one="2.0"), "their sum"),
    "softmax transposed": (RAISE, softmax(written="j, i"), "in place"),
    "gather of a corner": (RAISE, gather("tensor<4x3xf32>", "%i, %j"), "span"),
    "gather under a transposed output": (RAISE, gather("tensor<3xf32>", "%i", "tensor<3x2xf32>", "j, i"), "span"),
    "view of a diagonal": (RAISE, view("1, i, i"), "repeats"),
    "fill of a diagonal": (RAISE, fill("i", "i, i"), "identity map"),
    "strided pad": (RAISE, splat_insert("[0, 0] [2, 2] [1, 2]"), "gaps"),
    "pad that adds an axis": (RAISE, splat_insert("[1, 1] [1, 2] [1, 1]", "tensor<2xf32>"), "adds dimensions"),
    "rotation of even and odd": (RAISE, rotation("concat", high="0, 1", strides="1, 2"), "second half"),
    "rotation without the swap": (RAISE, rotation("concat", low="0, 2", high="0, 0"), "second half"),
    "rotation of different rows": (RAISE, rotation("insert", rows="3", high="1, 2"), "same rows"),
    "rotation with a transposing negate": (RAISE, rotation("concat", read="j, i"), "moves elements"),
    "rotation with overlapping inserts": (RAISE, rotation("insert", second="0, 1"), "side by side"),
    "strided outer insert": (PREPROCESS, nested_insert(outer="[1] [4] [2]"), "strided"),
    "inserts into different fills": (PREPROCESS, nested_insert(margin="%other"), "different values"),
}


@pytest.mark.parametrize(("pass_name", "text", "expected"), FIRES.values(), ids=FIRES)
def test_fires(pass_name, text, expected):
    output, remarks = run(text, pass_name)
    assert expected in output
    assert any(remark.applied for remark in remarks)


@pytest.mark.parametrize(("pass_name", "text", "reason"), DECLINES.values(), ids=DECLINES)
def test_declines_with_a_reason(pass_name, text, reason):
    _, remarks = run(text, pass_name)
    assert not any(remark.applied for remark in remarks)
    assert any(reason in remark.reason for remark in remarks)


def test_generic_that_keeps_its_output_is_no_fill():
    output, remarks = run(fill("ij", "i, j", "%o"), RAISE)
    assert "linalg.fill" not in output
    assert not remarks


def test_index_of_an_enclosing_generic_is_not_a_loop_of_the_inner_one():
    row = "tensor<2xf32>"
    inner = generic("n", "i", [], (None, row, "i"), f"%v = tensor.extract %a[%outer] : {row} %v")
    body = f"""%outer = linalg.index 0 : index %zero = arith.constant 0 : index
      {inner.replace("%o:", "%p:")} %w = tensor.extract %n[%zero] : {row} %w"""
    output, _ = run(function(row, generic("r", "i", [], (None, row, "i"), body), a=row), RAISE)
    assert "tensor.extract %arg0" in output


@pytest.mark.parametrize("order", [*permutations("ijk")][1:], ids="".join)
def test_interchange_renumbers_indices(order):
    cube = "tensor<2x2x2xi32>"
    body = """%i = linalg.index 0 : index %k = linalg.index 2 : index %d = arith.subi %i, %k : index
      %c = arith.index_cast %d : index to i32 %v = arith.addi %x, %c : i32 %v"""
    text = generic("r", "ijk", [("%a", cube, ", ".join(order))], (None, cube, "i, j, k"), body)
    output, _ = run(function(cube, text, a=cube), PREPROCESS)
    assert output.startswith("#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>")


def test_view_of_an_empty_tensor_is_no_slice():
    text = generic("r", "i", [("%a", "tensor<0x1xf32>", "i, 0")], (None, "tensor<0xf32>", "i"), "%x")
    module = pyopt.parse(function("tensor<0xf32>", text, a="tensor<0x1xf32>"))
    pyopt.run_passes(module, RAISE)  # It has no element to compare.
    assert "extract_slice" not in str(module)
