import pytest
from hypothesis import given
from hypothesis import strategies as st

from battlepy.common.text import plain
from battlepy.report.html.privacy import Redactor


@pytest.mark.parametrize(
    ("spec", "shown"),
    [
        ("samples.density", "samples.density"),
        ("/home/Jo Smith/my bots/a.py fast", "a.py fast"),
        ("../entries - 2027/bob/", "bob"),
        ("/srv/x y/dave deep mode", "dave deep mode"),
        ("C:\\Users\\Jo\\e.py", "e.py"),
        ("mybot /home/jo/weights.bin", "mybot weights.bin"),
        ("mybot data/jo/weights.bin", "mybot weights.bin"),
        ("mybot --from=/home/jo", "mybot --from=…"),
        ("https://jo:secret@bots.test:8443/key/abc?token=1", "https://bots.test:8443"),
        ("http://jo:12/34@bots.test", "http://…"),
    ],
)
def test_spec_loses_its_folders_and_secrets(spec, shown):
    assert Redactor([spec]).spec(spec) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("no file in my entries/bob defines it", "no file in bob defines it"),
        ("No such file: '/home/jo/a,b/c.txt'", "No such file: 'c.txt'"),
        ("in /Users/Jo O'Neil/Docs (old)/x.py: bad", "in x.py: bad"),
        ("home is PosixPath('/home/jo')", "home is PosixPath('…')"),
        ("'C:\\\\Users\\\\Jo\\\\x.dat'", "'x.dat'"),
        ("POST http://jo:pw@bots.test/games: refused", "POST http://bots.test: refused"),
    ],
)
def test_message_loses_its_folders_and_secrets(text, shown):
    assert Redactor(["/srv/my entries/bob"]).text(text) == shown


@pytest.mark.parametrize(
    "text", ["AC/DC", "1/2 and a / b", "</script><br/>", "operand for /: 'int' and 'str'", "'\\n'"]
)
def test_text_that_is_no_path_is_left_alone(text):
    assert Redactor([]).text(text) == text


folders = st.lists(st.from_regex(r"§[a-zé.-]{0,4}( §[a-z]{1,3}){0,2}", fullmatch=True), min_size=1)


@given(
    folders,
    st.sampled_from(["/", "~/", "../", "C:/", "file:///"]),
    st.sampled_from(["{}", "in {}, line 3", "open('{}')", "x={}", "({})", "a\n{}"]),
)
def test_no_folder_of_a_path_survives(parts, root, setting):
    path = root + "/".join(parts) + "/bot.py"
    assert "§" not in Redactor([]).text(setting.format(path))
    assert "§" not in Redactor([path]).spec(path)


@given(st.text(), st.text(alphabet="/\\ :@.'a\n\x1b\u202e"))
def test_any_text_comes_out_printable(spec, text):
    redactor = Redactor([spec, text])
    shown = redactor.spec(spec) + redactor.spec(text) + redactor.text(text)
    assert plain(shown) == shown
