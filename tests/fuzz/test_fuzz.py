"""A short run of each fuzzer. benchmarks/fuzz.py makes long ones."""

import runpy
from pathlib import Path

import lark
import pytest
from hypothesis import given, settings, strategies as st
from hypothesis.extra.lark import from_lark

from rulebender.dsl.parsing.parser import GRAMMAR

fuzz = runpy.run_path(str(Path(__file__).with_name("targets.py")))


@pytest.mark.slow
@pytest.mark.parametrize("target", fuzz["TARGETS"])
@settings(max_examples=30)
@given(random=st.randoms(use_true_random=True))
def test_mutated_files_are_read_or_refused(tmp_path_factory, target, random):
    fuzz["TARGETS"][target](fuzz["mutated"](target, random), tmp_path_factory.mktemp("fuzz"))


def from_grammar(start):
    """Texts that the grammar derives, with names that mean something, and blocks between markers."""
    grammar = GRAMMAR.read_text(encoding="utf-8").replace("%ignore", "// ")
    parser = lark.Lark(grammar, start=start, parser="lalr")
    words = {terminal.name: st.just(f"{terminal.pattern.value} ") for terminal in parser.terminals}
    words |= {
        "NAME": st.sampled_from(
            ["pile ", "total ", "cost ", "you ", "self ", "use ", "fire ", "count ", "players ", "x "]
        ),
        "KIND": st.sampled_from(["Card ", "Spell ", "Element ", "Player "]),
        "NUMBER": st.sampled_from(["0 ", "1 ", "7 "]),
        "STRING": st.sampled_from(['"Spark" ', '"{total}" ', '"" ']),
        **{name: st.just(text) for name, text in {"INNER_CREATE": "create ", "BROKEN": "?", "_NL": "\n"}.items()},
        **{"_INDENT": st.just("\x0e"), "_DEDENT": st.just("\x0f")},
    }
    return from_lark(parser, start=start, explicit=words)


def indented(text):
    depth, lines = 0, []
    for line in text.split("\n"):
        depth += line.count("\x0e") - line.count("\x0f")
        lines.append("    " * depth + line.strip("\x0e\x0f"))
    return "\n".join(lines)


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.one_of(
        from_grammar("script"),
        from_grammar("block").map("effect e{}".format),
        from_grammar("expr").map("value v = {}".format),
    )
)
def test_whatever_the_grammar_derives_is_read_or_refused(tmp_path_factory, text):
    source = f'{fuzz["CARDS"]}Spell "Spark"\n{indented(text)}'
    fuzz["script"](source.encode(), tmp_path_factory.mktemp("fuzz"))
