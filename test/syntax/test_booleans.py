"""Hex `i1` data, which LLVM 22 packs in bits and later releases do not."""

import pytest

import pyopt

MASK = [position % 3 == 0 for position in range(104)]
BITS = '"0x' + sum(bit << position for position, bit in enumerate(MASK)).to_bytes(13, "little").hex().upper() + '"'
BYTES = f'"0x{bytes(MASK).hex()}"'
LIST = str(MASK).lower()


def file_of(*literals, element="i1"):
    entries = [f"a.m{number} = dense<{data}> : tensor<104x{element}>" for number, data in enumerate(literals)]
    return f"module attributes {{{', '.join(entries)}}} {{\n}}"


@pytest.mark.parametrize("element", ["i1", "ui1"])
@pytest.mark.parametrize("form", [BITS, BYTES, LIST], ids=["bits", "bytes", "list"])
def test_each_form_is_read_and_printed_as_it_came(form, element):
    module = pyopt.parse(file_of(form, element=element))
    assert module.attributes["a.m0"] is pyopt.parse_attribute(f"dense<{LIST}> : tensor<104x{element}>")
    assert str(module) == file_of(form, element=element)


def test_other_masks_follow_the_form_of_their_own_file():
    packed, unpacked = pyopt.parse(file_of(LIST, BITS)), pyopt.parse(file_of(LIST, BYTES))
    assert (str(packed), str(unpacked)) == (file_of(BITS, BITS), file_of(BYTES, BYTES))
    assert str(pyopt.parse(file_of(BITS, BYTES))) == file_of(LIST, LIST)


@pytest.mark.parametrize(
    ("data", "size", "meaning"),
    [
        ("FF", 20, "true"),
        ("01", 20, "true"),
        ("00", 20, "false"),
        ("01", 1, "true"),
        ("01", 2, "[true, false]"),
        ("00FF", 2, "[false, true]"),
    ],
)
def test_short_data(data, size, meaning):
    assert (
        str(pyopt.parse_attribute(f'dense<"0x{data}"> : tensor<{size}xi1>')) == f"dense<{meaning}> : tensor<{size}xi1>"
    )


def test_data_of_neither_size_is_refused():
    with pytest.raises(pyopt.Error, match="hex data size is invalid"):
        pyopt.parse_attribute('dense<"0x0101"> : tensor<20xi1>')
