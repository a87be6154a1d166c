from types import SimpleNamespace

import pytest

from battlepy.entries.source import SeatKind
from battlepy.match.opening import open_agent
from battlepy.seats.options import AgentOptions
from battlepy.seats.output import CapturedOutput


@pytest.mark.parametrize("kind", [None, *SeatKind])
def test_kind_of_agent_that_no_seat_takes_is_an_error(kind):
    source = SimpleNamespace(spec="new", seat_kind=lambda trust: kind)
    opening = open_agent(source, AgentOptions(), 0, CapturedOutput(0))
    with pytest.raises(TypeError, match="no seat"), opening:
        pass
