"""All of one agent's random numbers, which follow from its seed."""

import os
import random
import sys
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from types import FrameType, ModuleType
from typing import Any

_OPEN: list[Randomness] = []
_STANDARD_LIBRARY = (os.path.dirname(random.__file__) + os.sep, "<frozen ")
_GLOBAL: random.Random = vars(random)["_inst"]
_plain_seed = random.Random.seed
_system_bits = random.SystemRandom().getrandbits


class Randomness:
    """While it is open, a generator that the agent makes with no seed gets one from here."""

    def __init__(self, seed: int, is_running: Callable[[], bool]) -> None:
        self.generator = random.Random(seed)
        """The one behind `module`."""
        self.is_running = is_running
        self.is_loading = True
        self._seed = seed
        self._numpy: Any = None
        self._made: list[random.Random] = []
        self._given: list[int] = []
        """With `_made`: the seeds and generators of loading, which every instance has alike."""
        self._lent: list[random.Random] = []
        _OPEN.append(self)
        random.Random.seed = _seed  # type: ignore[method-assign]
        random.seed = _GLOBAL.seed

    def close(self) -> None:
        _OPEN.remove(self)

    @cached_property
    def module(self) -> ModuleType:
        """What `import random` gives the agent. No library's draws shift its numbers."""
        module = ModuleType("random")
        vars(module).update(vars(random))
        for name in random.__all__:
            if hasattr(self.generator, name):
                setattr(module, name, getattr(self.generator, name))
        return module

    def adopt_global(self) -> None:
        """Seeds Python's own `random`, for an agent that is the only one to draw from it."""
        _GLOBAL.seed(self._seed + 1)
        self._lent = [_GLOBAL]

    def adopt_numpy(self, *, seed_global: bool = True) -> None:
        """Call this whenever NumPy may have been imported."""
        # An agent's own numpy.py has no arrays.
        if self._numpy is None and hasattr(sys.modules.get("numpy"), "ndarray"):
            self._numpy = import_module("numpy.random")
            # Where every one of its generators gets a seed, when it is given none.
            self._numpy.bit_generator.randbits = _numpy_bits
            if seed_global:
                self._numpy.seed(self._seed % 2**32)

    def new_seed(self, bits: int, generator: random.Random | None = None) -> int:
        seed = self._seeds.getrandbits(bits)
        if self.is_loading and generator:
            self._made.append(generator)
        elif self.is_loading:
            self._given.append(seed)
        return seed

    def getstate(self) -> bytes:
        """For `setstate` of another instance of the same agent. The engine never unpickles it.

        It is empty while the agent has drawn no number.
        """
        import pickle

        if self._is_unused():
            return b""
        own = [generator.getstate() for generator in self._generators()]
        numpys = {number: bits.state for number, bits in self._bit_generators().items()}
        numpy_global = self._numpy and self._numpy.get_state(legacy=False)
        return pickle.dumps((own, numpys, numpy_global))

    def setstate(self, state: bytes) -> None:
        import pickle

        if not state:
            return
        own, numpys, numpy_global = pickle.loads(state)
        for generator, wanted in zip(self._generators(), own, strict=False):
            generator.setstate(wanted)
        for number, bits in self._bit_generators().items():
            bits.state = numpys.get(number, bits.state)
        if numpy_global:
            import_module("numpy")
            self.adopt_numpy()
            self._numpy.set_state(numpy_global)

    def _is_unused(self) -> bool:
        if "_seeds" in vars(self):
            return False
        if self._numpy:
            key, position = self._numpy.get_state()[1:3]
            fresh = self._numpy.RandomState(self._seed % 2**32).get_state()
            if position != fresh[2] or (key != fresh[1]).any():
                return False
        return self.generator.getstate() == random.Random(self._seed).getstate()

    @cached_property
    def _seeds(self) -> random.Random:
        # Not `generator`: a bare `random.seed()` must undo a `random.seed(42)`.
        return random.Random(f"seeds of {self._seed}")

    def _generators(self) -> list[random.Random]:
        return [self.generator, self._seeds, *self._lent, *self._made]

    def _bit_generators(self) -> dict[int, Any]:
        """NumPy's, by the order of their seeds. It tells nobody when it makes one."""
        if not self._given:
            return {}
        import gc

        kind = self._numpy.BitGenerator
        found = (item for item in gc.get_objects() if issubclass(type(item), kind))
        by_seed = {str(getattr(bits.seed_seq, "entropy", "")): bits for bits in found}
        return {n: by_seed[str(seed)] for n, seed in enumerate(self._given) if str(seed) in by_seed}


def seeded_state(seed: int) -> bytes:
    """For `Randomness.setstate`. It does what `random.seed(seed)` would do in the agent."""
    import pickle

    return pickle.dumps(([random.Random(seed).getstate()], {}, None))


def _seed(self: random.Random, a: Any = None, version: int = 2) -> None:
    if a is None and (asker := _asking_agent()):
        a = asker.new_seed(256, self)
    _plain_seed(self, a, version)


def _numpy_bits(bits: int) -> int:
    asker = _asking_agent()
    return asker.new_seed(bits) if asker else _system_bits(bits)


def _asking_agent() -> Randomness | None:
    """The agent that wants a seed, by itself or through a library.

    What Python asks for, as in `tempfile` or while it imports a library, does not count. That
    happens once in a process, so with `--trust` it would shift the numbers of only one agent.
    """
    frame: FrameType | None = sys._getframe(2)
    while frame and _is_go_between(frame):
        frame = frame.f_back
    if not frame or frame.f_code.co_filename.startswith(_STANDARD_LIBRARY):
        return None
    return next((agent for agent in reversed(_OPEN) if agent.is_running()), None)


def _is_go_between(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    is_ours = str(frame.f_globals.get("__name__")).startswith("battlepy.")
    return frame.f_globals is vars(random) or (f"-packages{os.sep}" in file and not is_ours)
