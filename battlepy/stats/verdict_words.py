"""A sequential test's verdict as a sentence, for the terminal and the report alike."""

from collections.abc import Sequence

from battlepy.match.tally import Verdict


def verdict_words(verdict: Verdict | None, names: Sequence[str], margin: float | None) -> str:
    """Empty if there was no test."""
    match verdict:
        case Verdict.P1 | Verdict.P2:
            return f"Decided: {names[verdict is Verdict.P2]} is better."
        case Verdict.EVEN if margin:
            return f"Decided: they are even, to within {100 * margin:g} points of 50%."
        case Verdict.UNDECIDED:
            return "Not decided yet. Allow more --games, or a wider --margin."
    return ""
