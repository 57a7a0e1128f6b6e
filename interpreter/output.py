"""Writing a file whole or not at all."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from rulebender.dsl.diagnostics import RulesError


def write_atomically(path: str | Path, content: str | bytes) -> None:
    """Text is written as UTF-8, with its line ends as they are. Raises `RulesError` if the file cannot be written."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    temporary = None
    try:
        target = Path(path).resolve()
        if target.exists() and not target.is_file():
            Path(path).write_bytes(data)  # a device or a pipe, which must not be replaced
            return
        temporary = target.with_name(f".{secrets.token_hex(6)}.tmp")
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    except (OSError, ValueError, RuntimeError) as error:
        raise RulesError(f"`{path}` cannot be written: {getattr(error, 'strerror', error)}") from None
    finally:
        if temporary:
            with suppress(OSError):
                temporary.unlink()
