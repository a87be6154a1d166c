"""What a battle shows, as a sentence, for the terminal and the report alike."""

from collections.abc import Sequence

from battlepy.match.tally import Verdict
from battlepy.stats.series import Series


def conclusion(series: Series, names: Sequence[str]) -> str:
    caveat = ", if neither keeps anything between games" if series.matches[0].verdict else ""
    match series.verdict:
        case Verdict.P1 | Verdict.P2:
            return f"Decided: {names[series.verdict is Verdict.P2]} is better{caveat}."
        case Verdict.EVEN if series.margin:
            points = f"{100 * series.margin:g} points"
            return f"Decided: they are even, to within {points} of 50%{caveat}."
        case Verdict.UNDECIDED:
            return "Not decided yet. Allow more --games, or a wider --margin."
    is_one = len(series.matches) == 1
    if (leader := series.total.leader) is None:
        return "The match is drawn." if is_one else "They have won as many games each."
    if (is_clear := series.is_lead_clear) is None:
        return f"{names[leader]} wins {'this match' if is_one else 'more games in these matches'}."
    return f"{names[leader]} wins{'' if is_clear else ', but by no more than luck could give'}."
