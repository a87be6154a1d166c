SPELT = [
    "Team\u00a0One\u202f!",
    "山田\u3000太郎",
    "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645",
    "\U0001f469\u200d\U0001f680",
    "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "Red/Green/Blue",
]
STEERING = ["\x1b[2J", "\u202e", "\u2028", "\x85", "\U000e0067"]


def shown_names(folder, name):
    folder.agent("named.py", f"def initPlayer(self): self.name = {f'<{name}>'!r}")
    options = "--games", 1, "--trust", "--report", "r.html"
    printed = folder.run("battle", "--p1", "named", *options).stdout
    return printed, (folder.path / "r.html").read_text("utf-8")


def test_spaces_and_joiners_are_shown_as_they_are(folder):
    for shown in shown_names(folder, "".join(SPELT)):
        assert "".join(SPELT) in shown


def test_what_steers_a_terminal_or_reorders_text_is_escaped(folder):
    for shown in shown_names(folder, "".join(STEERING)):
        assert ascii("".join(STEERING))[1:-1] in shown


def test_a_joiner_does_not_hide_a_namesake(folder):
    folder.agent("named.py", 'def initPlayer(self): self.name = "Random\\u200d Player"')
    agents = "--p1", "named", "--p2", "samples.random_player"
    assert "Player (named)" in folder.run("battle", *agents, "--games", 1, "--trust").stdout
