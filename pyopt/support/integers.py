"""Fixed-width readings of Python integers."""

INT64_MIN = -(1 << 63)
INT64_MAX = (1 << 63) - 1


def unsigned(value: int, width: int) -> int:
    return value & ((1 << width) - 1)


def signed(value: int, width: int) -> int:
    half = 1 << width >> 1
    return unsigned(value + half, width) - half


def fits_int64(value: int) -> bool:
    return INT64_MIN <= value <= INT64_MAX


def ceil_div(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def truncating_div(numerator: int, denominator: int) -> int:
    """C's division, which rounds toward zero."""
    return numerator // denominator if (numerator < 0) == (denominator < 0) else ceil_div(numerator, denominator)


def truncating_rem(numerator: int, denominator: int) -> int:
    return numerator - truncating_div(numerator, denominator) * denominator
