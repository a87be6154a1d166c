import pytest


@pytest.mark.parametrize(
    ("generator", "repeats"),
    [("random.Random()", True), ("random.Random(os.urandom(8))", False)],
)
def test_check_says_when_an_agent_does_not_repeat(folder, generator, repeats):
    methods = f"def newGame(self): super().newGame(); {generator}.shuffle(self.cells)"
    folder.agent("bot.py", methods, top="import os, random")
    advice = folder.json("check", "bot", "--games", 2, "--jobs", 1)["advice"]
    assert [item["kind"] for item in advice] == ([] if repeats else ["does_not_repeat"])
