"""Use lists, op order and cloning."""

from pyopt.ir.core import Block, Op, Region
from pyopt.ir.types import I1


def test_users_come_newest_first():
    (x,) = Block([I1]).arguments
    first, second = Op([x]), Op([x, x])
    assert x.users == [second, second, first]
    first.set_operand(0, x)
    assert x.users == [first, second, second]


def test_replacing_uses_reverses_them():
    x, y = Block([I1, I1]).arguments
    old, first, second = Op([y]), Op([x]), Op([x])
    x.replace_uses(y)
    assert (x.users, y.users) == ([], [first, second, old])
    assert first.operands == second.operands == [y]


def test_erasing_an_op_drops_the_uses_inside_it():
    block = Block([I1])
    (x,) = block.arguments
    before, holder, after = Op([x]), Op([x], regions=[Region(Block(ops=[Op([x])]))]), Op()
    for op in before, holder, after:
        block.insert(op)
    holder.erase()
    assert (x.users, block.ops, after.previous) == ([before], [before, after], before)


def test_order_survives_more_insertions_at_one_place_than_a_float_has_bits():
    first, last = Op(), Op()
    block = Block(ops=[first, last])
    previous = first
    for _ in range(200):
        block.insert(op := Op(), last)
        assert previous.is_before(op)
        assert op.is_before(last)
        previous = op
    last.move_before(first)
    assert last.is_before(first)


def test_a_clone_has_its_own_inner_values_and_shares_the_outer_ones():
    (outer,) = Block([I1]).arguments
    body = Block([I1])
    body.insert(Op([outer, *body.arguments]))
    copy = Op(regions=[Region(body)]).clone()
    assert copy.body.first.operands == [outer, *copy.body.arguments]
    assert body.arguments[0].users == [body.first]


def test_walks():
    inner, sibling = Op(), Op()
    holder = Op(regions=[Region(Block(ops=[inner]))])
    root = Op(regions=[Region(Block(ops=[holder, sibling]))])
    assert root.walk() == [root, holder, inner, sibling]
    assert root.walk_post_order() == [inner, holder, sibling, root]
