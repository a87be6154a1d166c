"""Making untrusted text safe to show, and counting in words."""


def plain(text: str) -> str:
    """One line, with whatever could steer a terminal or reorder text written as an escape."""
    if text.isprintable():
        return text
    return "".join([c if c.isprintable() else ascii(c)[1:-1] for c in text.expandtabs(4)])


def plain_lines(text: str) -> list[str]:
    """The same for text whose line breaks are kept."""
    return [plain(line) for line in text.rstrip("\n").split("\n")] if text else []


def clip(text: str, limit: int) -> str:
    """Bounds an agent's text, and makes sure that it can be saved as UTF-8."""
    text = text if len(text) <= limit else text[: limit - 3] + "..."
    return text.encode(errors="replace").decode()


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
