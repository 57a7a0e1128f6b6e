"""What Cardbending's own scenarios cannot say: facts about many games, or about the scenarios themselves."""

import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

import rulebender

ROOT = Path(__file__).parents[2]
GAME = ROOT / "rules" / "cardbending"
RULES = {f"CB-{n}" for n in range(1, 77)} | {f"CB-R{n}" for n in range(1, 45)}


def scripts(folder):
    return "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.rules")))


def rule_numbers(text):
    return set(re.findall(r"CB-R?\d+", text))


def test_every_rule_has_a_scenario():
    names = re.findall(r'^test "(.*?)"', scripts(GAME / "tests"), re.MULTILINE)
    assert rule_numbers(" ".join(names)) == RULES


def test_every_rule_is_in_the_manual():
    assert rule_numbers((ROOT / "docs" / "cardbending.md").read_text(encoding="utf-8")) == RULES
