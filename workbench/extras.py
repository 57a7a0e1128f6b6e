"""Heavy libraries come in named extras, such as `lab`. This says which one to install."""

from importlib.util import find_spec

from rulebender.dsl.diagnostics import RulesError


def require(extra: str, *modules: str) -> None:
    """Raises `RulesError` if any of these modules is missing. It imports none of them."""
    missing = [module for module in modules if not _is_installed(module)]
    if missing:
        command = f'python -m pip install ".[{extra}]"'
        raise RulesError(f"this needs {', '.join(missing)}: in the Rulebender folder, run `{command}`")


def _is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ImportError:  # an import hook may refuse it
        return False
