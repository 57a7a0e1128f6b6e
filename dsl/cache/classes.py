"""Keeps the methods that attrs writes for our classes, as Python keeps the bytecode of modules.

There are hundreds of classes, and compiling their methods would be a sixth of a short command's time.
"""

import re
import zlib
from typing import Any

from rulebender.dsl.cache.memos import Memo

# attrs mixes a number into each class's hash that differs from process to process. Any number does as well.
_SALT_OF_A_HASH = re.compile(r"(?<=hash\(\(\n)\s*-?[0-9]+(?=,\n)")

_memo = Memo("methods of classes")


def keep_compiled_methods() -> None:
    """It bears on all the classes that attrs makes from now on, so it is for the command line and not for a library.

    attrs has no setting for this. It calls `compile`, and a global of that name in its module comes before Python's
    own. If a release of attrs does otherwise, this has no effect.
    """
    import attr

    if maker := getattr(attr, "_make", None):
        maker.compile = _compile


def _compile(source: str, file_name: str, mode: str, *options: Any, **named_options: Any) -> Any:
    if options or named_options:
        return compile(source, file_name, mode, *options, **named_options)
    source = _SALT_OF_A_HASH.sub(str(zlib.crc32(file_name.encode())), source)
    return _memo.get(repr((source, file_name, mode)), lambda: compile(source, file_name, mode))
