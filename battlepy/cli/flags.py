"""From settings back to the flags that give them."""

from collections.abc import Iterator
from dataclasses import fields

from battlepy.common.errors import UsageError
from battlepy.common.shell import command_line
from battlepy.game.rules import NAMED_RULES, Rules, format_fleet
from battlepy.match.settings import Settings
from battlepy.seats.options import AgentOptions

RULE_SWITCHES = {field.name: field.metadata["help"] for field in fields(Rules) if field.metadata}
AGENT_FLAGS = ("trust", "debug", "memory", "remote_clock")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def option_flags(options: AgentOptions) -> dict[str, object]:
    rules = options.rules
    values = {"board": rules.board, "fleet": format_fleet(rules.fleet), "clock": rules.clock}
    values |= {name: getattr(rules, name) for name in RULE_SWITCHES}
    values |= {name: getattr(options, name) for name in AGENT_FLAGS}
    return {flag_of(name): value for name, value in values.items()}


def _with_named_rules(flags: dict[str, object]) -> dict[str, object]:
    """With `--rules NAME` in the place of its flags, if they are all there."""
    for name, changes in NAMED_RULES.items():
        meant = {flag_of(k): format_fleet(v) if k == "fleet" else v for k, v in changes.items()}
        if meant and meant.items() <= flags.items():
            return {"--rules": name} | {k: v for k, v in flags.items() if k not in meant}
    return flags


def unusual_flags(options: AgentOptions) -> Iterator[str]:
    """The words that give these options on a command line."""
    usual = option_flags(AgentOptions())
    for flag, value in _with_named_rules(option_flags(options)).items():
        if value != usual.get(flag):
            yield from [flag] if value is True else [flag, str(value)]


def require_same_settings(path: str, saved: Settings, wanted: Settings) -> None:
    if saved.command != wanted.command:
        raise UsageError(
            f"{path} holds a {saved.command}. Save this {wanted.command} in another file."
        )
    given = _settings_flags(wanted)
    differing = {
        flag: value
        for flag, value in _settings_flags(saved).items()
        if value != given.get(flag, value) and value is not None
    }
    if differences := [_as_typed(*flag) for flag in _with_named_rules(differing).items()]:
        raise UsageError(
            f"{path} was saved {' and '.join(differences)}. "
            "Use the same settings, or save to another file."
        )


def _settings_flags(settings: Settings) -> dict[str, object]:
    return {
        "--seed": settings.seed,
        "--match-games" if settings.margin else "--games": settings.games,
        "--until-decided": settings.margin is not None,
        "--margin": settings.margin and round(100 * settings.margin, 9),
    } | option_flags(settings.options)


def _as_typed(option: str, value: object) -> str:
    if isinstance(value, bool):
        return f"{'with' if value else 'without'} {option}"
    return f"with {option} {command_line(value)}"
