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
