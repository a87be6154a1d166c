"""Filling a template, with its styles and scripts, so that a page is one file."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from battlepy.common.text import counted

_ASSETS = Path(__file__).parent / "assets"
_TEMPLATES = Environment(
    loader=FileSystemLoader(_ASSETS),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def render(
    template: str, styles: tuple[str, ...], scripts: tuple[str, ...], **values: object
) -> str:
    """Give each script after those that it imports. They become one module."""
    script = re.sub(r"(?m)^import .*\n", "", _joined(scripts))
    return _TEMPLATES.get_template(template).render(
        counted=counted,
        style=_joined(styles),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        **values,
    )


@cache
def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names)
