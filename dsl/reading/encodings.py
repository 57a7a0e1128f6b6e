"""The text of a file that is not plain UTF-8 or UTF-16.

Such a file does not say how it is encoded, so chardet guesses. A short file gives it little to go on, and so every
guess comes with a remark that shows a line as it was read.
"""

import codecs
import re

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, Severity, either, error_at
from rulebender.dsl.source import Source, Span, normalised, unicode_encoding

WESTERN = "windows-1252"
# What Windows and old Macs save text in, around the world: Python's name for each, and the name that we show.
CODE_PAGES = {
    "cp1252": WESTERN,
    **{f"cp{number}": f"windows-{number}" for number in (1250, 1251, 1253, 1254, 1255, 1256, 1257)},
    "cp874": "cp874",
    "cp932": "shift-jis",
    "gb18030": "gb18030",
    "cp949": "cp949",
    "big5hkscs": "big5-hkscs",
    "mac-roman": "mac-roman",
}
# Windows adds letters to these, and a file that is said to be in one has nearly always come from there.
_SUPERSETS = {"shift_jis": "cp932", "euc_kr": "cp949", "gb2312": "gb18030"}

# Neighbouring code pages differ in a few letters, and chardet often mistakes one for another. So text that makes sense
# as Western is taken for that, unless another encoding is this many times as likely.
_ODDS_THAT_OVERRULE_WESTERN = 3
_ODDS_THAT_CAST_DOUBT = 1.2
# What other alphabets look like as Western: bytes that it lacks, long runs of accents, and signs inside words.
_NOT_WESTERN = re.compile(r"\ufffd|[À-ÿ]{4}|[£¥¦¨¯³¹¼¾ƒ†‡ˆ‰˜][^\W\d]|[a-z][¿ŒŽ]")

_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# Latin letters and punctuation. The bytes of a code page seldom make one of these in UTF-8 by chance.
_SURELY_UTF_8 = re.compile("[\u00a0-\u017f\u2000-\u27bf\ufeff]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@frozen
class Decoded:
    """A file's text. There is a `doubt` if its encoding was guessed."""

    source: Source
    doubt: Diagnostic | None = None


def read_text(path: str, name: str, content: bytes, *, can_be_stated: bool = False) -> Decoded:
    """`can_be_stated` is whether a script can give this file's encoding, for the advice."""
    if encoding := unicode_encoding(content):
        return Decoded(Source(path, name, normalised(content.decode(encoding, "replace"))))
    if _is_mostly_utf_8(content):
        return _with_stray_bytes(path, name, content)

    odds = _odds_of_code_pages(content)
    likeliest = max(odds, key=odds.__getitem__)
    looks_western = not _NOT_WESTERN.search(content.decode("cp1252", "replace"))
    is_western = looks_western and odds[likeliest] <= _ODDS_THAT_OVERRULE_WESTERN * odds["cp1252"]
    is_beyond_doubt = looks_western and odds[likeliest] <= _ODDS_THAT_CAST_DOUBT * odds["cp1252"]
    chosen = "cp1252" if is_western else likeliest
    source = Source(path, name, normalised(content.decode(chosen, "replace")))

    message = f"this file is not UTF-8, and was read as {CODE_PAGES[chosen]}"
    statements = [f'`in "{CODE_PAGES[chosen]}"`']
    if content.decode(likeliest, "replace") != content.decode(chosen, "replace"):
        message += f", but may be {CODE_PAGES[likeliest]}"
        statements.append(f'`in "{CODE_PAGES[likeliest]}"`')
    hint = "save it as UTF-8"
    if can_be_stated:
        hint += f", or write its encoding after its name in the script: {either(statements)}"
    severity = Severity.NOTE if is_beyond_doubt else Severity.WARNING
    return Decoded(source, Diagnostic(_span_of(_NOT_ASCII, source), message, hint, severity))


def read_text_in(path: str, name: str, content: bytes, encoding: str, where: Span) -> Source:
    """For an `encoding` that a script states at `where`. Raises `RulesError` if the file does not fit it."""
    codec = _codec_named(encoding, where)
    try:
        text = content.decode(codec)
    except UnicodeError:
        source = Source(path, name, normalised(content.decode(codec, "replace")))
        hint = "correct the encoding in the script, or save the file as UTF-8"
        raise error_at(_span_of(re.compile("\ufffd"), source), f"this is not {encoding}", hint) from None
    if not codec.startswith("utf") and not content.isascii() and unicode_encoding(content):
        raise error_at(where, f"`{name}` is in Unicode, not {encoding}", f'leave out `in "{encoding}"`')
    return Source(path, name, normalised(text.removeprefix("\ufeff")))


def possible_texts(content: bytes) -> list[str]:
    """Every way to read a file, the commonest first, for a caller that can tell which is right."""
    if encoding := unicode_encoding(content):
        return [normalised(content.decode(encoding, "replace"))]
    texts = [normalised(content.decode(code_page, "replace")) for code_page in CODE_PAGES]
    return [texts[0], _with_stray_bytes("", "", content).source.text, *texts[1:]]


def _codec_named(encoding: str, where: Span) -> str:
    try:
        codec = codecs.lookup(encoding).name
        b"name".decode(codec, "replace")  # some codecs are not for text
    except (LookupError, ValueError):
        codec = ""
    if not codec or "escape" in codec or codec == "punycode":
        hint = "some usual ones are utf-8, windows-1250, windows-1251, windows-1252 and shift-jis"
        raise error_at(where, f"there is no encoding named `{encoding[:80]}`", hint)
    return _SUPERSETS.get(codec, codec)


def _odds_of_code_pages(content: bytes) -> dict[str, float]:
    import chardet  # slow to load, and seldom needed

    found = chardet.detect_all(content, ignore_threshold=True, include_encodings=CODE_PAGES, compat_names=False)
    confidences = {each["encoding"]: each["confidence"] for each in found}
    return {code_page: confidences.get(code_page, 0.0) for code_page in CODE_PAGES}


def _is_mostly_utf_8(content: bytes) -> bool:
    """As when a line from another file has been pasted in. chardet would take all of it for a code page."""
    text = content.decode("utf-8", "surrogateescape")
    strays = len(_STRAY_BYTE.findall(text))
    letters = len(_NOT_ASCII.findall(text)) - strays
    sure_letters = len(_SURELY_UTF_8.findall(text))
    return content.startswith(codecs.BOM_UTF8) or letters > 2 * strays or 4 * sure_letters >= strays


def _with_stray_bytes(path: str, name: str, content: bytes) -> Decoded:
    def as_western(stray: re.Match[str]) -> str:
        return stray[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")

    escaped = normalised(content.decode("utf-8-sig", "surrogateescape"))
    source = Source(path, name, _STRAY_BYTE.sub(as_western, escaped))
    first = _span_of(_STRAY_BYTE, Source(path, name, escaped))
    message = f"this is not UTF-8 like the rest of the file, and was read as {WESTERN}"
    doubt = Diagnostic(Span(source, first.start, first.end), message, "type it again, and save", Severity.WARNING)
    return Decoded(source, doubt)


def _span_of(pattern: re.Pattern[str], source: Source) -> Span:
    """Its first match, or else the start of the file."""
    match = pattern.search(source.text)
    start, end = match.span() if match else (0, 0)
    return Span(source, start, end)
