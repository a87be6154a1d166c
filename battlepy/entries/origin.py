"""How a run's agents were named, which is what it takes to find two of them again."""

from dataclasses import dataclass, field


@dataclass
class Origin:
    folder: str = ""
    """The current one, from which the specs lead. Empty where it was not saved."""
    main: str | None = None
    entry_folders: dict[str, str] = field(default_factory=dict)
    """For each spec that was found in a folder or zip of entries: how that was named."""
