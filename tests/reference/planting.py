"""Plants one fault in the interpreter of this process, for a while. No file is changed."""

import ast
import importlib
import inspect
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from types import CodeType
from unittest.mock import patch

from attrs import frozen

from rulebender import interpreter
from rulebender.interpreter.runtime import translate

from .faults import FAULTS


@frozen
class Fault:
    file: str
    construct: str
    old: str
    new: str

    @property
    def source(self) -> str:
        return (Path(interpreter.__file__).parent / self.file).read_text(encoding="utf-8")

    def function(self) -> tuple[str, ast.FunctionDef]:
        """The dotted name of the function or method that it is in, and that function with the fault."""
        source = self.source
        assert source.count(self.old) == 1, f"{self.file} must have this just once: {self.old!r}"
        sound = dict(_functions(ast.parse(source)))
        faulty = _functions(ast.parse(source.replace(self.old, self.new)))
        (changed,) = ((name, node) for name, node in faulty if ast.dump(node) != ast.dump(sound[name]))
        return changed


ALL_FAULTS = [Fault(file, *fault) for file, faults in FAULTS.items() for fault in faults]


def _functions(parent: ast.Module | ast.ClassDef, prefix: str = "") -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in parent.body:
        if isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node, f"{node.name}.")


@contextmanager
def planted(fault: Fault) -> Iterator[None]:
    """It is in whatever is lowered meanwhile, which is therefore kept out of the cache."""
    name, definition = fault.function()
    plant = _in_the_runtime if fault.file.startswith("runtime/") else _in_the_lowering
    with patch.dict(os.environ, RULEBENDER_CACHE_PROGRAMS="0"), plant(fault, name, definition):
        yield


@contextmanager
def _in_the_runtime(fault: Fault, name: str, definition: ast.FunctionDef) -> Iterator[None]:
    """The runtime is never run as Python. It is read, and what is made of it is cached."""
    caches = (translate.function, translate._is_one_expression, translate._depends_on_features)
    folders = [folder for folder in translate.Folder if fault.file.startswith(f"runtime/{folder}/")]
    definitions = translate._definitions_in(*folders) if folders else translate._definitions()
    try:
        with patch.dict(definitions, {name: definition}):
            for cache in caches:
                cache.cache_clear()
            yield
    finally:
        for cache in caches:
            cache.cache_clear()


@contextmanager
def _in_the_lowering(fault: Fault, name: str, definition: ast.FunctionDef) -> Iterator[None]:
    """Other modules have imported the function itself, so it stays and is given other code."""
    module = importlib.import_module(f"{interpreter.__name__}.{fault.file.removesuffix('.py').replace('/', '.')}")
    function = inspect.unwrap(reduce(getattr, name.split("."), module))
    constants = compile(ast.Module([definition], []), fault.file, "exec").co_consts
    sound = function.__code__
    function.__code__ = next(code for code in constants if isinstance(code, CodeType) and code.co_name == sound.co_name)
    try:
        yield
    finally:
        function.__code__ = sound
