"""The local seat: it turns the referee's calls into an agent's hooks, in this process."""

import os
import sys
from collections.abc import Callable
from math import inf
from time import perf_counter
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any

from battlepy import default_config
from battlepy._context import (
    CONTEXTS,
    LISTENERS,
    Context,
    argstring_keywords,
    fleet_of,
    new_ships,
    set_defaults,
)
from battlepy.common.errors import DebuggerQuit, LoadError
from battlepy.common.paths import shown
from battlepy.common.text import clip
from battlepy.entries.source import ClassSource, PythonSource
from battlepy.game.explanation import ExplanationLog
from battlepy.game.grid import Grid, GridError, NotPlacedError, Result
from battlepy.game.placements import Cell
from battlepy.game.record import Reason
from battlepy.game.rules import PLACEMENT_TRIES
from battlepy.game.seat import FaultError
from battlepy.game.target import MISSED, ShotResult
from battlepy.loading.faults import FaultFormatter
from battlepy.loading.hooks import misspelt_hooks, overwritten_hook, uncallable_hooks
from battlepy.loading.importer import ForbiddenImport, Importer
from battlepy.loading.namespace import Namespace
from battlepy.loading.randomness import Randomness
from battlepy.loading.stray_hooks import stray_hooks
from battlepy.player import GameClockViolationException, Player
from battlepy.seats.clock import Clock
from battlepy.seats.options import LOAD_SECONDS, AgentOptions
from battlepy.seats.shots import as_shot
from battlepy.seats.stopping import StoppingSeat, Terminal, is_quit

if TYPE_CHECKING:
    from battlepy.seats.profiler import Profiler

MAX_NAME_LENGTH = 60
_SUNK = Result.SUNK
_HOW_TO_PLACE = (
    ". Call self.placeShipsRandomly(), or ship.placeShip((x, y), UP) on each of self.ships, "
    "with UP, DOWN, LEFT or RIGHT from battlepy.ship and no quotes."
)


class LocalSeat:
    """Call `load` first. Whoever owns `clock` sees to it that an endless hook is stopped."""

    def __init__(
        self,
        source: PythonSource | ClassSource,
        options: AgentOptions,
        seed: int,
        clock: Clock,
        importer: type[Importer] = Namespace,
    ) -> None:
        self.name = source.spec
        self.hints: list[str] = []
        self.ctrl_c_pressed = False
        """Tells the user's Ctrl-C from a `KeyboardInterrupt` that the agent raised itself."""
        self.reserve = b""
        """Memory that is given up to make room for describing a `MemoryError`."""
        self._source = source
        self._options, self._rules = options, options.rules
        self._profiler: Profiler | None = None
        self._clock = clock
        self._cells = {cell: cell for cell in options.rules.cells}
        self._shot: Cell = (0, 0)
        self._fires = True
        self._water = self._board = frozenset(options.rules.cells)
        self._hit_sets: dict[Cell, set[Cell]] = {}
        self._agent = Player()
        self._importer: Importer | None = None
        is_running = clock.runs_in_this_thread
        self.randomness = Randomness(seed, is_running)
        generator = self.randomness.generator
        self._context = Context(
            options.rules, generator.random, clock.time_left, is_running, source.argstring
        )
        if isinstance(source, PythonSource):
            self._importer = importer(source, self.randomness, ban=not options.debug)
            home = source.home
        else:
            # A class was imported by its caller, so the global generator is the one that it uses.
            self.randomness.adopt_global()
            self.randomness.adopt_numpy(seed_global=False)
            module = sys.modules.get(source.agent_class.__module__)
            home = os.path.dirname(getattr(module, "__file__", None) or os.getcwd())
        self._home, self._formatter = home, FaultFormatter(home)
        self.turn = _with_own_code(self.turn)  # type: ignore[method-assign]
        if options.explain:
            self._listen(ExplanationLog(options.rules))

    def load(self) -> None:
        self._clock.reset(LOAD_SECONDS)
        default_config.adopt(self._rules)
        try:
            self._call(self._create_agent)
            self._check_hidden_faults()
        except FaultError as error:
            raise LoadError(error.fault.message, error.fault.traceback) from error.__cause__
        self.randomness.is_loading = False
        if self._options.profile and isinstance(self._source, PythonSource):
            from battlepy.seats.profiler import Profiler

            self._profiler = Profiler(self._source, self._clock.runs_in_this_thread)
        self._clock.settle()

    def close(self) -> None:
        CONTEXTS.pop(id(self._agent), None)
        LISTENERS.discard(self._context.log)
        self.randomness.close()
        if self._profiler:
            self._profiler.close()
        if self._importer:
            self._importer.close()

    @property
    def seconds(self) -> float:
        return self._clock.seconds

    def start(self) -> Grid:
        self._clock.reset(self._rules.clock)
        # Again, in case the caller plays another match by other rules in between.
        default_config.adopt(self._rules)
        if self._context.log:
            self._context.log.new_game()
        return self._call(self._place_fleet)

    def turn(self, result: ShotResult | None, incoming: Cell | None) -> Cell:
        # This runs for every shot, so it does `_call`'s work itself and serves `tell` as well:
        # each call that it saves is a tenth of a turn.
        clock, agent = self._clock, self._agent
        clock.balance -= perf_counter()
        try:
            if result is MISSED:
                agent.shotMissed(self._shot)
            elif result is not None:
                agent.shotHit(self._shot, None if self._rules.name_when_sunk else result.name)
                if result.kind is _SUNK:
                    agent.shipSunk(result.name)
            # A shot off the board is the shooter's mistake, so the agent never sees it.
            if incoming in self._water:
                agent.opponentShot(incoming)
            elif incoming in self._hit_sets:
                self._hit_sets[incoming].add(incoming)
                agent.opponentShot(incoming)
            if self._fires:
                answer = agent.fireShot()
                try:
                    self._shot = self._cells[answer]
                except KeyError, TypeError:
                    self._shot = as_shot(answer)
            if self._importer is not None and self._importer.hidden_fault:
                raise self._importer.hidden_fault
        except BaseException as error:
            raise self._forfeit(error) from error
        finally:
            clock.balance += perf_counter()
        return self._shot

    def tell(self, result: ShotResult | None, incoming: Cell | None, won: bool | None) -> None:
        self._fires = False
        try:
            self.turn(result, incoming)
        finally:
            self._fires = True
        self._check_hidden_faults()
        if won is not None:
            try:
                self._call(self._give_verdict, won)
                self._check_hidden_faults()
            except FaultError as error:
                error.in_verdict = True
                raise

    def random_state(self) -> bytes:
        self._clock.reset(LOAD_SECONDS)
        return self._call(self.randomness.getstate)

    def set_random_state(self, state: bytes) -> None:
        self._clock.reset(LOAD_SECONDS)
        self._call(self.randomness.setstate, state)

    def explanations(self) -> bytes:
        return self._context.log.take() if self._context.log else b""

    def profile(self) -> bytes:
        return self._profiler.take() if self._profiler else b""

    def debugged(self, shot: int, terminal: Terminal) -> StoppingSeat:
        from battlepy.seats.debugger import DebuggedSeat

        self._clock.leeway = inf
        agent, trust = self._agent, self._options.trust
        return DebuggedSeat(self, agent, self._importer, self._home, shot, terminal, trust)

    def suppose(self, shot: Cell, result: ShotResult) -> None:
        """Tells the agent what a shot did, as if it had fired it."""
        self._shot = shot
        self.tell(result, None, None)

    def _listen(self, log: ExplanationLog) -> None:
        """Shots are counted around `turn`, so that a plain run's has nothing more to do."""
        self._context.log, plain_turn = log, self.turn
        LISTENERS.add(log)

        def turn(result: ShotResult | None, incoming: Cell | None) -> Cell:
            shot = plain_turn(result, incoming)
            if self._fires:
                log.next_shot()
            return shot

        self.turn = turn  # type: ignore[method-assign]

    def _call[*Arguments, Answer](
        self, step: Callable[[*Arguments], Answer], *arguments: *Arguments
    ) -> Answer:
        self._clock.start()
        try:
            answer = step(*arguments)
            # One that the agent has swallowed forfeits now, before its opponent can fail.
            if self._importer and self._importer.hidden_fault:
                raise self._importer.hidden_fault
            return answer
        except BaseException as error:
            raise self._forfeit(error) from error
        finally:
            self._clock.stop()

    def _give_verdict(self, won: bool) -> None:
        if won:
            self._agent.gameWon()
        else:
            self._agent.gameLost()

    def _place_fleet(self) -> Grid:
        self._context.ships = new_ships(self._agent, self._rules)
        self._agent.newGame()
        for _ in range(PLACEMENT_TRIES):
            self._agent.placeShips()
            ships = fleet_of(self._agent)
            try:
                grid = Grid.of_cells(self._rules, [ship.locations for ship in ships])
            except GridError as error:
                problem = str(error) + _HOW_TO_PLACE * isinstance(error, NotPlacedError)
                continue
            self._hit_sets = {cell: ship.hits for ship in ships for cell in ship.locations}
            self._water = self._board.difference(self._hit_sets)
            return grid
        place = f"{PLACEMENT_TRIES} illegal fleets. In the last"
        raise FaultError.of(Reason.PLACEMENT, place, clip(problem, 200))

    def _create_agent(self) -> None:
        agent_class = self._find_class()
        agent = self._agent = agent_class.__new__(agent_class)
        CONTEXTS[id(agent)] = self._context
        set_defaults(agent, self._rules)
        self._context.ships = agent.ships.copy()
        create = getattr(agent, "__init__")  # noqa: B009 (the type checker forbids the plain form)
        create(**argstring_keywords(create, self._source.argstring))
        if not self._context.initialised and agent_class.initPlayer is not Player.initPlayer:
            agent.initPlayer(**argstring_keywords(agent.initPlayer, self._source.argstring))
        name = str(agent.name).strip() or agent_class.__name__
        if name == "Agent" and isinstance(self._source, PythonSource):
            name = self._source.default_name or name
        self.name = clip(name, MAX_NAME_LENGTH)
        self.hints = [*misspelt_hooks(agent_class), *uncallable_hooks(agent_class)]
        if isinstance(self._source, PythonSource) and not self._source.bundled:
            self.hints += stray_hooks(self._source.path, agent_class)

    def _find_class(self) -> type[Player]:
        if isinstance(self._source, ClassSource):
            found, label = self._source.agent_class, self._source.spec
        else:
            assert self._importer is not None
            module = self._importer.load()
            label = shown(self._source.path)
            if not hasattr(module, "Agent"):
                classes = [name for name, value in vars(module).items() if _is_agent_class(value)]
                classes = [name for name in classes if name != "agent"] or classes
                line = f"Agent = {classes[-1] if classes else 'YourClass'}"
                message = f"{label} defines no `Agent`. Add `{line}` at the end of the file."
                raise FaultError.of(Reason.EXCEPTION, message)
            found = module.Agent
        if not _is_agent_class(found):
            raise FaultError.of(
                Reason.EXCEPTION,
                f"the `Agent` of {label} is not a subclass of Player. Write "
                "`class YourClass(Player)` and `Agent = YourClass`, with no brackets after it.",
            )
        return found

    def _check_hidden_faults(self) -> None:
        """Finds what the agent cannot hide by swallowing an exception."""
        if self.ctrl_c_pressed:
            raise KeyboardInterrupt
        self._clock.check()

    def _forfeit(self, error: BaseException) -> FaultError:
        if self.ctrl_c_pressed:
            raise KeyboardInterrupt from None
        if self._options.can_quit and (isinstance(error, DebuggerQuit) or is_quit(error)):
            raise DebuggerQuit from None
        if isinstance(error, MemoryError):
            self.reserve = b""
        if self._importer and self._importer.hidden_fault:
            error, self._importer.hidden_fault = self._importer.hidden_fault, None
        if isinstance(error, FaultError):
            return FaultError(error.fault)
        reason = Reason.FORBIDDEN_MODULE if isinstance(error, ForbiddenImport) else Reason.EXCEPTION
        if isinstance(error, GameClockViolationException):
            reason = Reason.CLOCK
            error.args = (self._clock.overrun,)
            self._clock.extend()
        elif type(error) is TypeError and (hook := overwritten_hook(self._agent)):
            error.args = (f"{error} (`{hook}` is a hook. Give your variable another name.)",)
        return FaultError(self._formatter.fault_of(reason, error))


def _with_own_code(method: Any) -> MethodType:
    """Python tunes each call in a function to one class, and two agents in turn would undo that."""
    return MethodType(FunctionType(method.__code__.replace(), globals()), method.__self__)


def _is_agent_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Player) and value is not Player
