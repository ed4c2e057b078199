"""Tiles matrix products with `scf.for`, whether their sizes are static, ragged or dynamic."""

import pyopt

Matmul, Min, Yield = map(pyopt.op_class, ["linalg.matmul", "affine.min", "scf.yield"])
Extract, Insert = map(pyopt.op_class, ["tensor.extract_slice", "tensor.insert_slice"])
PLAIN = tuple(map(pyopt.affine_map, [lambda m, n, k: (m, k), lambda m, n, k: (k, n), lambda m, n, k: (m, n)]))


def extent(rewriter, start, total, size):
    """How much of a tile lies inside the matrix."""
    if isinstance(total, int) and total % size == 0:
        return size
    rest = pyopt.affine_map(lambda start, total: (size, total - start))
    return rewriter.add(Min.build(rest, [start, rewriter.index(total)]))


@pyopt.register_pass("tile-matmul", on="func.func")
def tile_matmul(function, *, size=32):
    """Compute each product of tensors in tiles of `size` rows and columns."""
    rewriter = pyopt.Rewriter()
    for op in [op for op in function.walk() if isinstance(op, Matmul) and op.results and op.maps == PLAIN]:
        a, b, c = op.operands
        rewriter.before(op)
        m, n, k = rewriter.size(c, 0), rewriter.size(c, 1), rewriter.size(a, 1)
        with rewriter.loop(0, m, size, carry=[c]) as rows:
            with rewriter.loop(0, n, size, carry=rows.iter_args) as columns:
                i, j, [whole] = rows.induction_var, columns.induction_var, columns.iter_args
                height, width = extent(rewriter, i, m, size), extent(rewriter, j, n, size)
                windows = [(a, [i, 0], [height, k]), (b, [0, j], [k, width]), (whole, [i, j], [height, width])]
                *inputs, start = [rewriter.add(Extract.build(*window, [1, 1])) for window in windows]
                tile = rewriter.add(Matmul.build(inputs, start, op.attributes))
                rewriter.insert(Yield.build(rewriter.add(Insert.build(tile, *windows[2], [1, 1]))))
            rewriter.insert(Yield.build(columns.results))
        rewriter.replace(op, rows)
