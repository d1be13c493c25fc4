"""What every source hands to `note --from`."""

from collections.abc import Mapping
from typing import NamedTuple


class Draft(NamedTuple):
    title: str
    source: str  # recorded in the learning
    sections: Mapping[str, str] = {}  # text by heading
    touches: tuple[str, ...] = ()  # suggested, from the repository's root
