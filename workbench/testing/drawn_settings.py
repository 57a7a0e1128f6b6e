"""Which params a hunt may draw values for, and which of the values drawn are fit to play with."""

from collections.abc import Collection, Mapping

from rulebender.dsl.diagnostics import RulesError, did_you_mean, either
from rulebender.dsl.program import Deck, Param
from rulebender.interpreter.rules import Rules, Setting


def is_deck(param: Param) -> bool:
    return isinstance(param.default, Deck)


def _has_range(param: Param) -> bool:
    return bool(param.choices or param.bounds)


def params_named(rules: Rules, vary: Collection[str]) -> list[Param]:
    """The params that the words of `--vary` stand for, in the script's order. Raises `ValueError`.

    Besides a param's own name, `decks` stands for the deck params, `params` for the others, and `all` for both.
    """
    params = rules.program.params
    groups = {
        "all": list(params.values()),
        "decks": [param for param in params.values() if is_deck(param)],
        "params": [param for param in params.values() if not is_deck(param)],
    }
    groups |= {name: [param] for name, param in params.items()}
    named: set[Param] = set()
    for name in vary:
        if name not in groups:
            hint = did_you_mean(name, groups) or f"try {either(groups)}"
            raise ValueError(f"there is no param `{name}` to vary; {hint}")
        if name in params and not _has_range(params[name]):
            raise ValueError(f"`{name}` has no range to vary within; give it one, as in `param {name} = 3 in 1..5`")
        named.update(groups[name])
    return [param for param in params.values() if param in named and _has_range(param)]


def sound_variant(rules: Rules, params: Mapping[str, object]) -> Rules | None:
    """The rules with these changes, unless that is illegal or known to break the game in some new way."""
    try:
        variant = rules.with_params(params) if params else rules
        is_sound = set(variant.unsound) <= set(rules.unsound)
    except RulesError:
        return None
    return variant if is_sound else None


def settings_drawn(rules: Rules, base: Rules) -> dict[str, Setting]:
    """The settings in which these rules differ from the `base` that the user asked for."""
    return {name: value for name, value in rules.params.items() if base.params.get(name) != value}
