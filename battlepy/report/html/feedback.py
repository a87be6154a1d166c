"""One person's page. It is made from their grade alone, so it can hold nothing of another's."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import batched
from tempfile import gettempdir

from battlepy.authoring.check.opponents import OPPONENTS
from battlepy.authoring.grade.examination import Sighting
from battlepy.authoring.grade.failures import Failure
from battlepy.authoring.grade.grades import ENTRY, Baseline, Grade
from battlepy.authoring.grade.run import Grading
from battlepy.common.paths import PACKAGE_FOLDER
from battlepy.common.text import counted, plain, plain_lines
from battlepy.entries.bundled import LADDER
from battlepy.game.grid import WATER
from battlepy.game.record import SIDES, GameRecord
from battlepy.match.lineup import Entrant
from battlepy.report.html.privacy import Redactor, Spec
from battlepy.report.html.replays import ReplayWriter
from battlepy.report.html.template import render
from battlepy.store.outcomes import outcomes, saved_game
from battlepy.store.reading import SavedMatch, matches_of

MOST_FORFEITS_SHOWN = 2
"""Against each baseline."""
_STYLES = ("../../../web/static/theme.css", "report.css", "charts.css", "feedback.css")
_SCRIPTS = (
    *("../../../web/static/board.js", "dom.js", "data.js", "charts.js", "faults.js"),
    *("viewer.js", "feedback.js"),
)

type CommandFor = Callable[[Sighting | None], str]


class Feedback:
    def __init__(self, run: Grading) -> None:
        self._run, self._rules = run, run.settings.options.rules
        self._matches: dict[tuple[str, str], list[SavedMatch]] = defaultdict(list)
        for (entry, baseline, _), match in matches_of(run.lineup, run.store.matches()).items():
            self._matches[entry, baseline].append(match)
        self._names = {b.source.id: _public_name(b, n) for n, b in enumerate(run.baselines, 1)}

    def render(self, grade: Grade, command_for: CommandFor | None) -> str:
        """`command_for` a fault gives what shows it, and for none, the whole check."""
        run, public = self._run, _without_paths(grade)
        exam, file = grade.examination, grade.source.file if grade.source else ""
        commands = command_for or (lambda _: "")
        return render(
            "feedback.html",
            _STYLES,
            _SCRIPTS,
            who=plain(grade.person.name or grade.id) if grade.person else public(grade.id),
            number=grade.person and grade.person.name and grade.id,
            file=plain(file),
            holder=plain(file.partition("/")[0]),
            problem=public(grade.problem),
            traceback=public(grade.traceback),
            check_command=plain(commands(None)),
            is_complete=grade.is_complete,
            exam=exam,
            forfeits=grade.forfeits,
            advice=[public(advice.message) for advice in exam.advice] if exam else [],
            failures=[self._failure(failure, public, commands) for failure in grade.failures],
            results=[(self._names[baseline], s) for baseline, s in grade.series.items()],
            matches=run.repeats,
            games=run.settings.games,
            rules=self._rules,
            figures=self._replays(grade, public),
        )

    def _failure(
        self, failure: Failure, public: Callable[[str], str], command_for: CommandFor
    ) -> dict[str, object]:
        seen = failure.practice
        fault = seen.fault if seen else failure.fault
        places = {"in the check": failure.check_games, "in the score": failure.score_games}
        places |= {f"against {self._names[b]}": n for b, n in failure.match_games.items()}
        cells = seen.fleet.replace(WATER, ".") if seen else ""
        rows = batched(cells, self._rules.width, strict=True)
        return {
            "reason": fault.reason.replace("_", " "),
            "late": failure.late,
            "places": [f"{counted(n, 'game')} {place}" for place, n in places.items() if n],
            "message": public(fault.message),
            "traceback": public(fault.traceback),
            "seen": seen,
            "opponent": seen and OPPONENTS.get(seen.opponent),
            "fleet": "\n".join(map(" ".join, rows)),
            "command": seen and plain(command_for(seen)),
        }

    def _replays(self, grade: Grade, public: Callable[[str], str]) -> dict[str, object] | None:
        """In the form that assets/data.js reads."""
        messages: dict[str, int] = {}
        writer = ReplayWriter(
            self._rules, lambda _, text: messages.setdefault(public(text), len(messages))
        )
        losses = []
        for baseline in grade.series:
            assert grade.source
            games = self._lost_games(self._matches[grade.source.id, baseline])
            if replays := [writer.write(number, record, SIDES) for number, record in games]:
                losses.append({"rival": self._names[baseline], "replays": replays})
        rules = self._rules
        board = {"width": rules.width, "height": rules.height, "fleet": rules.fleet}
        rest = {"messages": list(messages), "agents": [], "matches": [], "losses": losses}
        return board | writer.tables() | rest if losses else None

    def _lost_games(self, matches: list[SavedMatch]) -> Iterator[tuple[int, GameRecord]]:
        """The first in which its fleet was sunk, and its first forfeit of each kind."""
        store, shown = self._run.store, set[object]()
        for match in matches:
            causes = match.tally.sides[ENTRY].causes.items()
            firsts = {kind: cause.first_game for kind, cause in causes if not cause.late}
            wanted: dict[object, int] = dict(list(firsts.items())[:MOST_FORFEITS_SHOWN])
            if "sunk" not in shown and match.tally.sides[1 - ENTRY].sinkings:
                lost = (o for o in outcomes(store, match) if o.winner == 1 - ENTRY)
                wanted = {"sunk": next(o.number for o in lost if not o.forfeit), **wanted}
            for kind, number in wanted.items():
                if kind == "sunk" or (kind not in shown and len(shown) <= MOST_FORFEITS_SHOWN):
                    shown.add(kind)
                    record = saved_game(store, match, number)
                    own = tuple(late for late in record.late_faults if late[0] == ENTRY)
                    before = match.repeat * match.tally.games
                    yield before + number, replace(record, late_faults=own)


def _public_name(baseline: Baseline, number: int) -> str:
    """Only a sample's is shown. Another's may be a path, or tell whose entry it is."""
    return LADDER.get(baseline.module.removeprefix("samples."), f"Baseline {number}")


def _without_paths(grade: Grade) -> Callable[[str], str]:
    """Leaves the files as their author knows them, and nothing of where they lay here."""
    source = grade.source
    spec = Spec.of(Entrant.of(source, "")) if source else Spec.unparted(grade.spec)
    folders = [os.path.expanduser("~"), os.getcwd(), sys.prefix, sys.base_prefix, PACKAGE_FOLDER]
    redactor = Redactor([spec], [*folders, os.path.realpath(gettempdir())])

    def public(text: str) -> str:
        text = text.replace(f"{grade.spec}/", "")
        return "\n".join(plain_lines(redactor.text(text)))

    return public
