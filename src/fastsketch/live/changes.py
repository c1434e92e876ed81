"""What an action changed, for a user interface to redraw."""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from fastsketch.diagram import Connector, Symbol, Text, Wire
from fastsketch.live.view import Item, View


class Changes(NamedTuple):
    """Ids of items, then of strokes. An item whose scores alone moved does not count as changed."""

    action: str = ""
    """What the sketch did, such as `stroke`, `scribble`, `edit` or `undo`; empty if nothing."""
    added: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    strokes_added: tuple[int, ...] = ()
    strokes_changed: tuple[int, ...] = ()
    strokes_removed: tuple[int, ...] = ()
    stroke: int | None = None
    """After `add_stroke`, the new stroke's id; None if it was used up as a scribble or made formal."""
    tapped: str | None = None
    """After a tap, the item under the pen."""


_LOOKS = {
    Symbol: attrgetter("ink", "label", "variant", "geometry", "pins", "nets"),
    Connector: attrgetter("ink", "source", "target", "heads", "route"),
    Wire: attrgetter("ink", "net"),
    Text: attrgetter("ink", "owner"),
}


def item_changes(
    before: Mapping[int, View], after: Mapping[int, View], moved: set[int]
) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """Return the added, changed and removed ids, looking only into the regions that differ."""
    old, old_typed = _merged(view for key, view in before.items() if after.get(key) is not view)
    new, new_typed = _merged(view for key, view in after.items() if before.get(key) is not view)
    changed = [
        id
        for id, item in new.items()
        if id in old
        and (
            _LOOKS[type(item)](item) != _LOOKS[type(old[id])](old[id])
            or old_typed.get(id) != new_typed.get(id)
            or (moved and any(run[0] in moved for run in item.ink))
        )
    ]
    return tuple(id for id in new if id not in old), tuple(changed), tuple(id for id in old if id not in new)


def _merged(views: Iterable[View]) -> tuple[dict[str, Item], dict[str, str]]:
    items: dict[str, Item] = {}
    typed: dict[str, str] = {}
    for view in views:
        items |= view.items
        typed |= view.typed
    return items, typed
