from pathlib import Path

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.settings import settle
from rulebender.workbench.cards.selection import BadFilter, select


def test_the_cards_of_one_file(script):
    script('kind Card\nCard "Theirs"', "base.rules")
    sheet = script("name,kind\nMine,Card", "set.csv")
    program = check(script('import "base.rules"\ncards from "set.csv"'))
    for typed in (sheet, Path("set.csv")):
        assert [card.face.name for card in select(program, settle(program, {}), files=[typed])] == ["Mine"]
    with pytest.raises(BadFilter, match=r"did you mean `set\.csv`"):
        select(program, settle(program, {}), files=[Path("sett.csv")])
    with pytest.raises(RulesError, match="is a spreadsheet"):
        check(sheet)
