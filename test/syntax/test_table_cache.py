"""The parser tables follow their grammar file, and a bad cache costs only time."""

import pytest

from pyopt.syntax import table_builder, table_cache


@pytest.fixture
def grammar(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    file = tmp_path / "toy.lark"
    file.write_text('first_op: "(" values ")"\n')
    return file


def load(file):
    table_cache._read.cache_clear()
    return table_cache.load_tables(str(file))


def test_tables_are_built_once_for_each_text(grammar, monkeypatch):
    tables = load(grammar)
    with monkeypatch.context() as patch:
        patch.delattr(table_builder, "build_tables")
        assert load(grammar) == tables
    grammar.write_text('second_op: "[" values "]"\n')
    assert list(load(grammar)["starts"]) == ["second_op"]


def test_a_damaged_or_unusable_cache_is_ignored(grammar, tmp_path, monkeypatch):
    load(grammar)
    (cached,) = (tmp_path / "cache/pyopt").iterdir()
    cached.write_bytes(cached.read_bytes()[:-9])
    assert list(load(grammar)["starts"]) == ["first_op"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(grammar))
    assert list(load(grammar)["starts"]) == ["first_op"]
