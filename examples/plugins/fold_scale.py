"""Folds a constant scale into a convolution's constant weights."""

import numpy as np

import pyopt

Conv, Generic = map(pyopt.op_class, ["linalg.conv_2d_nchw_fchw", "linalg.generic"])
WHOLE, CHANNEL = pyopt.AffineMap.identity(4), pyopt.affine_map(lambda n, f, h, w: f)


@pyopt.pattern(Generic)
def scale_weights(op, rewriter):
    """conv(x, w) * s[f] is conv(x, w * s[f]), up to rounding, if the sum starts at 0 and nothing else reads it."""
    if op.maps != (WHOLE, CHANNEL, WHOLE):
        return False
    (sums, scale), (sum_element, scale_element, _) = op.ins, op.body.arguments
    body = pyopt.terms(op.body.terminator.operands[0])
    if not any(tuple(term) == ("arith.mulf", sum_element, scale_element) for term in body):
        return False
    match next(pyopt.terms(sums)):
        case ("linalg.conv_2d_nchw_fchw", image, weights, 0.0 as start) if sums.users == [op]:
            if weights.value.constant and scale.constant:
                scaled = weights.value.constant.to_numpy() * scale.constant.to_numpy()[:, None, None, None]
                if np.isfinite(scaled).all():
                    new_weights = rewriter.constant(scaled, weights.value.type)
                    rewriter.replace(op, Conv.build([image.value, new_weights], start.value, sums.producer.attributes))
                    return True
    return False


@pyopt.register_pass("fold-scale")
def fold_scale(root):
    """Fold per-channel scales into the weights of convolutions."""
    pyopt.apply_greedily(root, [scale_weights])
