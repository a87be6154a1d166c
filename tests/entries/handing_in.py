"""Making what students hand in."""

import io
import json
import zipfile

from tests.support import agent_source

BOT = agent_source()
OTHER = agent_source("name = 'Other'")
BROKEN = BOT + "def (\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def notebook(*cells):
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    words = {"cell_type": "markdown", "metadata": {}, "source": "# My *agent*"}
    cells = [words, *(code | {"source": cell.splitlines(keepends=True)} for cell in cells)]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def write_all(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
