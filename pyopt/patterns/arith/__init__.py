"""Canonicalisation of arith. A pattern's benefit is the number of ops that it matches, as upstream's is."""

from pyopt.patterns.arith import casts, comparisons, products, selects, sums

PATTERNS = [
    sums.merge_constant_terms,
    sums.add_of_negation,
    sums.difference_minus_minuend,
    products.drop_unused_high_part,
    products.merge_constant_factors,
    products.high_part_of_times_one,
    products.cancel_negations,
    comparisons.invert_comparison,
    comparisons.compare_before_extending,
    comparisons.compare_as_integers,
    casts.bitwise_before_extending,
    casts.bitcast_of_bitcast,
    casts.sign_extend_of_zero_extend,
    casts.index_cast_there_and_back,
    casts.index_cast_of_extension,
    casts.convert_straight_to_narrow_float,
    casts.truncation_of_extension,
    casts.top_bits_by_logical_shift,
    selects.select_under_same_condition,
    selects.select_on_negation,
    selects.select_between_zero_and_one,
]
