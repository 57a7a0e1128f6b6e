import subprocess
import sys
import tomllib
from pathlib import Path

import rulebender

ROOT = Path(__file__).parent.parent
SOURCE = [path for folder in ("dsl", "interpreter", "workbench", "rules") for path in (ROOT / folder).rglob("*")]


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(("rulebender", *path.parent.relative_to(ROOT).parts)) for path in SOURCE if path.suffix == ".py"}
    assert set(listed) == {"rulebender", *found}


def test_every_file_is_installed():
    installed = Path(rulebender.__file__).parent
    files = [path.relative_to(ROOT) for path in SOURCE if path.is_file() and "__pycache__" not in path.parts]
    assert [str(file) for file in files if not (installed / file).is_file()] == []


def test_every_public_name_exists_and_is_documented():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in rulebender.__all__ if not getattr(rulebender, name) or f"`{name}" not in page] == []


def test_help_imports_nothing_heavy_and_each_command_has_an_example():
    code = """
import sys
from rulebender.workbench.cli import build
commands = build().registered_commands
print([command.name for command in commands if f"rulebender {command.name}" not in command.callback.__doc__])
print(sorted({"lark", "attrs", "hypothesis", "llvmlite", "numpy"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["[]", "[]"]
