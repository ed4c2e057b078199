"""The named ops that differ only in their maps and formula. A row becomes a class when first used."""

from __future__ import annotations

from functools import cache

from pyopt.dialects.linalg import bodies
from pyopt.dialects.linalg.indexed import Contraction, Convolution, Indexed, Pooling, steps_field, window_loops
from pyopt.dialects.linalg.named import Named, Pointwise

POINTWISE = {name: name for name in (*bodies.NAMED_UNARY, "add", "sub", "mul", "div", "div_unsigned", "powf", "select")}
POINTWISE |= {"max": "max_signed", "min": "min_signed"}

CONTRACTIONS = {
    "dot": "k: k,k,",
    "matvec": "mk: mk,k,m",
    "vecmat": "nk: k,kn,n",
    "batch_matvec": "bmk: bmk,bk,bm",
    "batch_vecmat": "bnk: bk,bkn,bn",
    "mmt4d": "mnkxyz: mkxz,nkyz,mnxy",
    "batch_mmt4d": "bmnkxyz: bmkxz,bnkyz,bmnxy",
}

OTHERS: dict[str, tuple[str, bodies.Formula]] = {
    "quantized_matmul": ("mnk: mk,kn,,,mn", bodies.quantized_multiply_add),
    "quantized_batch_matmul": ("bmnk: bmk,bkn,,,bmn", bodies.quantized_multiply_add),
    "fill_rng_2d": ("mn: ,,,mn", bodies.random_uniform),
}

# The two empty subscripts of a quantized op are its zero points.
CONVOLUTIONS = {
    "conv_1d": "wW: w,W,w",
    "conv_2d": "hwHW: hw,HW,hw",
    "conv_3d": "dhwDHW: dhw,DHW,dhw",
    "conv_1d_nwc_wcf": "nwfWc: nwc,Wcf,nwf",
    "conv_1d_ncw_fcw": "nfwcW: ncw,fcW,nfw",
    "conv_2d_nhwc_hwcf": "nhwfHWc: nhwc,HWcf,nhwf",
    "conv_2d_nhwc_hwcf_q": "nhwfHWc: nhwc,HWcf,,,nhwf",
    "conv_2d_nhwc_fhwc": "nhwfHWc: nhwc,fHWc,nhwf",
    "conv_2d_nhwc_fhwc_q": "nhwfHWc: nhwc,fHWc,,,nhwf",
    "conv_2d_nchw_fchw": "nfhwcHW: nchw,fcHW,nfhw",
    "conv_2d_nchw_fchw_q": "nfhwcHW: nchw,fcHW,,,nfhw",
    "conv_2d_ngchw_fgchw": "ngfhwcHW: ngchw,fgcHW,ngfhw",
    "conv_2d_ngchw_gfchw": "ngfhwcHW: ngchw,gfcHW,ngfhw",
    "conv_2d_ngchw_gfchw_q": "ngfhwcHW: ngchw,gfcHW,,,ngfhw",
    "conv_2d_nhwgc_gfhwc": "nhwgfHWc: nhwgc,gfHWc,nhwgf",
    "conv_2d_nhwgc_gfhwc_q": "nhwgfHWc: nhwgc,gfHWc,,,nhwgf",
    "conv_3d_ndhwc_dhwcf": "ndhwfDHWc: ndhwc,DHWcf,ndhwf",
    "conv_3d_ndhwc_dhwcf_q": "ndhwfDHWc: ndhwc,DHWcf,,,ndhwf",
    "conv_3d_ncdhw_fcdhw": "nfdhwcDHW: ncdhw,fcDHW,nfdhw",
    "depthwise_conv_1d_nwc_wc": "nwcW: nwc,Wc,nwc",
    "depthwise_conv_1d_ncw_cw": "nwcW: ncw,cW,ncw",
    "depthwise_conv_1d_nwc_wcm": "nwcmW: nwc,Wcm,nwcm",
    "depthwise_conv_2d_nhwc_hwc": "nhwcHW: nhwc,HWc,nhwc",
    "depthwise_conv_2d_nhwc_hwc_q": "nhwcHW: nhwc,HWc,,,nhwc",
    "depthwise_conv_2d_nchw_chw": "nhwcHW: nchw,cHW,nchw",
    "depthwise_conv_2d_nhwc_hwcm": "nhwcmHW: nhwc,HWcm,nhwcm",
    "depthwise_conv_2d_nhwc_hwcm_q": "nhwcmHW: nhwc,HWcm,,,nhwcm",
    "depthwise_conv_3d_ndhwc_dhwc": "ndhwDHWc: ndhwc,DHWc,ndhwc",
    "depthwise_conv_3d_ncdhw_cdhw": "ndhwDHWc: ncdhw,cDHW,ncdhw",
    "depthwise_conv_3d_ndhwc_dhwcm": "ndhwmDHWc: ndhwc,DHWcm,ndhwcm",
}
_WITHOUT_STEPS = ("conv_1d", "conv_2d", "conv_3d")

_POOL_FUNCTIONS = {"sum": "add", "max": "max_signed", "min": "min_signed"}
POOLINGS = {
    f"pooling_{layout}_{kind}": (f"{layout}{window}: {layout},{window},{layout}", _POOL_FUNCTIONS.get(kind, kind))
    for layout, window, kinds in (
        ("nwc", "W", ("sum", "max", "min", "max_unsigned", "min_unsigned")),
        ("ncw", "W", ("sum", "max")),
        ("nhwc", "HW", ("sum", "max", "min", "max_unsigned", "min_unsigned")),
        ("nchw", "HW", ("sum", "max")),
        ("ndhwc", "DHW", ("sum", "max", "min")),
    )
    for kind in kinds
}

NAMES = [*POINTWISE, *CONTRACTIONS, *OTHERS, *CONVOLUTIONS, *POOLINGS]


def _indexed_row(name: str) -> tuple[type[Indexed], str, bodies.Formula]:
    if name in CONTRACTIONS:
        return Contraction, CONTRACTIONS[name], bodies.multiply_add
    if name in CONVOLUTIONS:
        formula = bodies.quantized_multiply_add if name.endswith("_q") else bodies.multiply_add
        return Convolution, CONVOLUTIONS[name], formula
    if name in POOLINGS:
        notation, function = POOLINGS[name]
        return Pooling, notation, bodies.pool(function)
    return Indexed, *OTHERS[name]


@cache
def named_op(name: str) -> type[Named]:
    """The class of a row, by the op's name without `linalg.`."""
    family: type[Named]
    members: dict[str, object]
    if name in POINTWISE:
        family, formula = Pointwise, bodies.pointwise(POINTWISE[name])
        members = {"arity": bodies.ARITY[POINTWISE[name]]}
    else:
        family, notation, formula = _indexed_row(name)
        members = {"arity": notation.count(","), "notation": notation}
        if (axes := len(window_loops(notation))) and name not in _WITHOUT_STEPS:
            members |= {"strides": steps_field(axes), "dilations": steps_field(axes)}
    members["formula"] = staticmethod(formula)
    return type(name.title().replace("_", ""), (family,), members, name=f"linalg.{name}")
