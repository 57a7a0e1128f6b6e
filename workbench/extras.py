"""Heavy libraries come in named extras; this says which one to install."""

from importlib.util import find_spec

from rulebender.dsl.diagnostics import RulesError


def require(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise RulesError(
            f'this needs {", ".join(missing)}: in the Rulebender folder, run `python -m pip install ".[{extra}]"`'
        )
