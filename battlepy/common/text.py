"""Making an agent's words safe to show in a terminal."""


def plain(text: str) -> str:
    """One line, with whatever could steer a terminal or reorder text written as an escape."""
    if text.isprintable():
        return text
    return "".join([c if c.isprintable() else ascii(c)[1:-1] for c in text.expandtabs(4)])


def plain_lines(text: str) -> list[str]:
    """The same for text whose line breaks are kept."""
    return [plain(line) for line in text.rstrip("\n").split("\n")] if text else []
