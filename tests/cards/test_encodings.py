import pytest

from rulebender.dsl.diagnostics import RulesError, Severity

SHEET = 'cards of Spell from "set.csv"'


def sheet_of(name, encoding):
    return f"name,cost\n{name},2\n".encode(encoding)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Łucznik Żółty", "windows-1250"), ("Огненный шар", "windows-1251"), ("火の玉", "shift-jis")],
)
def test_another_code_page_is_read_with_a_warning_until_the_script_states_it(load, name, encoding):
    program, _ = load(SHEET, set_csv=sheet_of(name, encoding))
    (doubt,) = program.doubts
    assert (list(program.designs), doubt.severity, doubt.span.line) == ([name], Severity.WARNING, 2)
    assert f'`in "{encoding}"`' in doubt.hint

    program, _ = load(f'{SHEET} in "{encoding}"')
    assert (list(program.designs), program.doubts) == ([name], [])


@pytest.mark.parametrize(
    "name", ["Fée d'Or", "Città perché", "Æther Vial", "„Fuß“", "£5 × 2 ½", "Þór ráðgjafi", "Œuvre à côté", "“café…”"]
)
def test_western_text_is_not_taken_for_anything_else(load, name):
    program, _ = load(SHEET, set_csv=sheet_of(name, "cp1252"))
    assert list(program.designs) == [name]
    assert "read as windows-1252" in program.doubts[0].message


def test_a_stray_byte_does_not_garble_the_rest(load):
    program, _ = load(SHEET, set_csv="name\nÉcume\n".encode() + "Café\n".encode("cp1252"))
    (doubt,) = program.doubts
    assert (list(program.designs), doubt.span.line, doubt.span.column) == (["Écume", "Café"], 3, 4)


@pytest.mark.parametrize(
    ("stated", "saved_in", "words"),
    [
        ("klingon", "cp1251", "no encoding named `klingon`"),
        ("base64", "cp1251", "no encoding named `base64`"),
        ("utf-8", "cp1251", "set.csv:2:1: error: this is not utf-8"),
        ("cp1251", "utf-8", "is in Unicode, not cp1251"),
    ],
)
def test_a_stated_encoding_must_fit(load, stated, saved_in, words):
    with pytest.raises(RulesError, match=words):
        load(f'{SHEET} in "{stated}"', set_csv=sheet_of("Огненный шар", saved_in))


@pytest.mark.parametrize("command", ["check", "cards"])
def test_commands_tell_of_a_guess_in_a_script(game, run, command):
    path = game('import "more.rules"', more_rules='Spell "Огненный шар"\n'.encode("cp1251"))
    status, _, errors = run(command, path)
    assert status == 0
    assert "more.rules:1:8: warning: this file is not UTF-8, and was read as windows-1251" in errors
    assert "Огненный шар" in errors


def test_the_note_on_a_western_file_does_not_fail_a_strict_check(run, tmp_path):
    (tmp_path / "cafe.rules").write_bytes('game "Café" for 2 players: log "Olé"\n'.encode("cp1252"))
    status, _, errors = run("check", "cafe.rules", "--strict")
    assert (status, "note: this file is not UTF-8" in errors) == (0, True)
