"""`--profile` as JSON. Every figure is for one game."""

from battlepy.seats.profile import Profile


def profile_json(profile: Profile) -> dict[str, object]:
    """The key to add to an agent's figures, if it was profiled."""
    if not (games := profile.games):
        return {}
    functions = [
        function._asdict()
        | {"calls": cost.calls / games}
        | {"own_ms": 1000 * cost.own / games, "total_ms": 1000 * cost.total / games}
        for function, cost in profile.dearest()
    ]
    hooks = {hook: 1000 * seconds / games for hook, seconds in profile.hooks.items()}
    return {"profile": {"games": games, "hook_ms": hooks, "functions": functions}}
