"""What a seat needs to know, besides who sits in it."""

from dataclasses import dataclass

from battlepy.common.errors import UsageError
from battlepy.game.rules import DEFAULT_RULES, Rules, require_rules

LOAD_SECONDS = 10.0
DEFAULT_MEMORY_MIB = 1024
MIN_MEMORY_MIB, MAX_MEMORY_MIB = 64, 2**24
DEFAULT_REMOTE_CLOCK = 30.0
BATTLE_OUTPUT_LIMIT = 100_000
TOURNAMENT_OUTPUT_LIMIT = 5_000
PROFILE_LEEWAY = 10
"""In clocks."""


@dataclass(frozen=True)
class AgentOptions:
    """The same for both sides. It holds no seed, so it is safe to hand to an agent's process."""

    rules: Rules = DEFAULT_RULES
    trust: bool = False
    debug: bool = False
    memory: int = DEFAULT_MEMORY_MIB
    remote_clock: float = DEFAULT_REMOTE_CLOCK
    """Seconds a game for an agent behind a URL, network included."""
    output_limit: int = BATTLE_OUTPUT_LIMIT
    """How many characters are kept of what one agent prints in one match."""
    must_confine: bool = False
    """Whether to refuse a machine that can only keep agents in separate processes."""
    explain: bool = False
    """Whether to keep what agents say of their shots."""
    profile: bool = False
    debugger: bool = False
    """Whether a seat may be asked to stop in a debugger."""

    def __post_init__(self) -> None:
        require_rules(self.rules)
        if not (isinstance(self.memory, int) and MIN_MEMORY_MIB <= self.memory <= MAX_MEMORY_MIB):
            raise UsageError(
                f"memory={self.memory!r} is not possible. Give a whole number of MiB, from "
                f"{MIN_MEMORY_MIB} to {MAX_MEMORY_MIB:,}."
            )

    @property
    def can_quit(self) -> bool:
        """Whether the user may be in a debugger. Elsewhere an agent cannot end a run so."""
        return self.debug or self.debugger

    @property
    def leeway(self) -> float:
        """Seconds that an agent may go over its clock. Measuring it slows it down."""
        return PROFILE_LEEWAY * self.rules.clock * self.profile
