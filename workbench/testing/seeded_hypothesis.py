"""Runs Hypothesis so that what it draws follows from a seed, and from nothing else in the process."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

import hypothesis
from hypothesis import strategies as st
from hypothesis.database import ExampleDatabase
from hypothesis.internal.conjecture import providers

_DRAWS_A_CONSTANT = "_maybe_draw_constant"


def run_examples(
    example: Callable[[st.DataObject], None],
    seed: str,
    count: int,
    phases: Collection[hypothesis.Phase],
    database: ExampleDatabase | None = None,
) -> None:
    """Calls `example` up to `count` times, and more to shrink. It raises what the smallest failing example raised."""

    # `seed` turns the database off, so the settings go outside it.
    @_settings(count, phases, database)
    @hypothesis.seed(seed)
    @hypothesis.given(st.data())
    def run(data: st.DataObject) -> None:
        example(data)

    with _without_constants():
        run()


def _settings(
    count: int, phases: Collection[hypothesis.Phase], database: ExampleDatabase | None
) -> hypothesis.settings:
    """Each is given, since any profile may have been loaded, and even the one named "default" may be another's."""
    return hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        phases=phases,
        database=database,
        derandomize=False,
        backend="hypothesis",
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        verbosity=hypothesis.Verbosity.quiet,
        print_blob=False,
    )


@contextmanager
def _without_constants() -> Iterator[None]:
    """Now and then Hypothesis draws a constant from the source of some imported module, and no setting stops it.

    So the method that does it is put aside for a while. A version that has no such method is left as it is.
    """
    provider = getattr(providers, "HypothesisProvider", None)
    original = getattr(provider, _DRAWS_A_CONSTANT, None)
    if not original:
        yield
        return
    setattr(provider, _DRAWS_A_CONSTANT, lambda *_, **__: None)
    try:
        yield
    finally:
        setattr(provider, _DRAWS_A_CONSTANT, original)
