def test_file_with_the_byte_that_sqlite_writes_on_a_fat_drive_is_new(folder):
    folder.write("run.db", "S")
    assert "is empty" in folder.run("replay", "run.db", code=2).stderr
    folder.run("battle", "--games", 2, "--save", "run.db")
    folder.run("report", "run.db")
    assert "<html" in (folder.path / "run.html").read_text("utf-8")
