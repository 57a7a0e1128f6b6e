import os
import signal
import textwrap

import pytest
from hypothesis import HealthCheck, settings

import rulebender

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell starts background jobs with Ctrl-C ignored, which would hang the tests of it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Builds are kept from run to run, but not in the user's cache. A test's scripts are seldom loaded twice."""
    os.environ["RULEBENDER_CACHE"] = str(config.rootpath / ".pytest_cache" / "rulebender")
    os.environ["RULEBENDER_CACHE_PROGRAMS"] = "0"


@pytest.fixture
def script(tmp_path):
    """Writes a script, and gives its path."""

    def write(text, name="game.rules"):
        path = tmp_path / name
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def tiny(script):
    """Loads a tiny game from its text."""
    return lambda text, **params: rulebender.load(script(text), params)
