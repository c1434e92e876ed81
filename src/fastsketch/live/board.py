"""The state together with what it means. Actions read the items here and write to the state."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fastsketch.diagram import Connector, Diagram, Symbol, Text, ink_id
from fastsketch.domains.domain import Domain
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Runs, Stroke, cut, joined, without
from fastsketch.live.runs import share, strokes_of
from fastsketch.live.state import Lesson, Settings, State, Tag
from fastsketch.live.view import KINDS, Item, View, view_of
from fastsketch.parse.page import assemble
from fastsketch.parse.stages import Decision, Findings, Region

if TYPE_CHECKING:
    from fastsketch.domains.profile import Profile

Selection = Iterable[str | int] | str | int
"""Ids of items and of strokes."""


class Selected(NamedTuple):
    ink: Runs
    items: dict[str, Item]
    """The items that lie wholly in `ink`."""


class Board:
    def __init__(self, domain: Domain, profile: "Profile | None", learn: bool) -> None:
        if profile is not None and not hasattr(profile, "adapt"):
            raise InkError(f"profile is a Profile, not {type(profile).__name__}; see Profile.load")
        self.state = State(domain)
        self.settings = Settings()
        self.profile = profile.copy() if profile else None
        self.learns = learn
        self._fitted: dict[int, dict[int, list[Stroke]]] = {}
        self.use(domain)

    def use(self, domain: Domain) -> None:
        """Read the whole page afresh with `domain`."""
        self.base = self.domain = domain
        self._taught: dict[int, Lesson] | None = None
        self._saved: dict[tuple[int, ...], tuple[Region, Findings]] = {}
        self._saved_lessons: dict[int, Lesson] = {}
        self.configure(self.settings)

    def configure(self, settings: Settings) -> None:
        self.settings, self._revision = settings, -1
        self._views: dict[int, View] = {}

    def restore(self, saved: Mapping[tuple[int, ...], Findings]) -> bool:
        """Keep saved findings, by their regions' strokes, for as long as those regions are untouched.

        Return whether they cover the page.
        """

        def recall(region: Region) -> Findings:
            if (findings := saved.get(tuple(region.strokes))) is not None:
                self._saved[tuple(region.strokes)] = region, findings
            return findings or Findings()

        self._saved_lessons = dict(self.state.lessons)
        self.state.page.parse_with(recall)
        return len(self.state.page.parsed()) == len(self._saved)

    def views(self) -> dict[int, View]:
        """Return each region as it is shown, redoing only those that changed."""
        state = self.state
        if self._revision != state.revision:
            if self._taught != state.lessons:
                self._adapt()
            old, views = self._views, {}
            for key, parsed in state.page.parsed().items():
                view, strokes = old.get(key), parsed.region.strokes
                if (
                    not view
                    or view.parsed is not parsed
                    or (state.retagged and not strokes.keys().isdisjoint(state.retagged))
                ):
                    view = view_of(parsed, state.tags_on(strokes), self.settings.threshold)
                views[key] = view
            self._views, self._revision = views, state.revision
            state.retagged.clear()
        return self._views

    def diagram(self) -> Diagram:
        views = sorted(self.views().values(), key=lambda view: view.parsed.first_stroke)
        typed = dict(chain.from_iterable(view.typed.items() for view in views)) if self.state.tags else {}
        return assemble(self.domain, self.state.page, [view.findings for view in views], typed=typed)

    def fitted(self) -> dict[int, list[Stroke]]:
        """Return the lines and arcs of each stroke, fitting only the regions that changed."""
        from fastsketch.ink.segments import fitted_polylines

        known = self._fitted
        self._fitted = {
            key: known.get(key) or fitted_polylines(*v.parsed.region) for key, v in self.views().items()
        }
        return dict(chain.from_iterable(lines.items() for lines in self._fitted.values()))

    def _adapt(self) -> None:
        lessons, profile = self.state.lessons, self.profile
        if lessons and self.learns:
            from fastsketch.domains.profile import Profile

            profile = profile.copy() if profile else Profile()
            for _, lesson in sorted(lessons.items()):
                profile.learn(self.base, lesson.label, lesson.strokes)
        domain = profile.adapt(self.base) if profile else self.base
        if self._taught is None or domain is not self.domain:
            self.domain = domain
            self.state.page.parse_with(self._parse)
        self._taught = dict(lessons)

    def _parse(self, region: Region) -> Findings:
        if self._saved and (saved := self._saved.get(tuple(region.strokes))):
            then, findings = saved
            is_untouched = all(stroke is then.strokes[id] for id, stroke in region.strokes.items())
            same_lessons = not self.learns or self._saved_lessons == self.state.lessons
            if is_untouched and same_lessons and region.decisions == then.decisions:
                return findings
        return self.domain.parse(region)

    def items_near(self, strokes: Iterable[int]) -> dict[str, Item]:
        """Return all the items of the regions that hold these strokes."""
        wanted, items = set(strokes), {}
        for view in self.views().values():
            if not view.parsed.region.strokes.keys().isdisjoint(wanted):
                items.update(view.items)
        return dict(sorted(items.items()))

    def items_on(self, strokes: Iterable[int]) -> dict[str, Item]:
        wanted = set(strokes)
        near = self.items_near(wanted)
        return {id: item for id, item in near.items() if any(run[0] in wanted for run in item.ink)}

    def find(self, id: str) -> Item | None:
        return next((view.items[id] for view in self.views().values() if id in view.items), None)

    def item(self, id: str) -> Item:
        if not isinstance(id, str):
            raise InkError(f"an item is named by its id, not by a {type(id).__name__}")
        if not (item := self.find(id)):
            raise InkError(f"the sketch has no item {id!r}")
        return item

    def symbol(self, id: str) -> Symbol:
        if not isinstance(item := self.item(id), Symbol):
            raise InkError(f"{id} is not a symbol")
        return item

    def selected(self, selection: Selection, with_text: bool = True) -> Selected:
        """Resolve a selection. An item brings the writing that it owns."""
        if selection is None:
            raise InkError("a selection is ids of items and strokes, not None")
        runs: list[tuple[int, int, int]] = []
        named = set()
        for id in (
            selection if isinstance(selection, Iterable) and not isinstance(selection, str) else [selection]
        ):
            if not isinstance(id, Integral):
                runs += self.item(id).ink  # type: ignore[arg-type]
                named |= {id} if with_text else set()
            elif id in self.state.strokes:
                runs += self.whole([int(id)])
            else:
                raise InkError(f"the sketch has no stroke {id}")
        near = self.items_near(strokes_of(runs))
        runs += [
            run
            for item in near.values()
            if isinstance(item, Text) and item.owner in named
            for run in item.ink
        ]
        spans: dict[int, list[tuple[int, int, int]]] = {}
        for run in (ink := joined(runs)):
            spans.setdefault(run[0], []).append(run)
        items = {
            id: item
            for id, item in near.items()
            if item.ink[0][0] in spans
            and not without(
                item.ink, [run for stroke in strokes_of(item.ink) for run in spans.get(stroke, ())]
            )
        }
        return Selected(ink, items)

    def chosen(self, selection: Selection | None) -> dict[str, Item]:
        """Return the selected items, or all for None."""
        return self.items_near(self.state.strokes) if selection is None else self.selected(selection).items

    def new_id(self, item: Item) -> str:
        """Name an item on new strokes as the parser would."""
        return ink_id(item.id[0], item.ink)

    def whole(self, strokes: Iterable[int]) -> Runs:
        return tuple((id, 0, size) for id in sorted(strokes) if (size := len(self.state.strokes[id].points)))

    def ink(self, runs: Runs) -> list[Stroke]:
        return cut(self.state.page.strokes, runs)

    def points(self, runs: Runs) -> Stroke:
        return np.concatenate([stroke[:, :2] for stroke in self.ink(runs)])

    def is_formal(self, item: Item) -> bool:
        return any(self.state.strokes[run[0]].role == "formal" for run in item.ink)

    def decide(self, decision: Decision) -> None:
        """Record a decision in place of the earlier ones that it contradicts."""
        rivals = ("split", "merge") if decision.kind in ("split", "merge") else ("symbol", "not-symbol")
        for key, other in self.state.page.decisions_on(strokes_of(decision.ink)).items():
            if other.kind in rivals and (left := without(other.ink, decision.ink)) != other.ink:
                survives = left and other.kind == "not-symbol"
                self.state.set("decisions", key, replace(other, ink=left) if survives else None)
        if decision.kind == "symbol":
            for id, tag in self.state.tags_on(strokes_of(decision.ink)).items():
                if (tag.connector or tag.block) and share(tag.ink, decision.ink):
                    self.state.set("tags", id, replace(tag, connector=None, block=None))
        self.state.append("decisions", decision)

    def typed(self, id: str) -> str | None:
        return tag.typed if (tag := self.state.tags.get(id)) else None

    def tag(self, item: Item, **attached: Any) -> None:
        """Tie an item's id to its ink, with whatever was attached to that id and is given now."""
        tag = replace(self.state.tags.get(item.id) or Tag(KINDS[type(item)], ()), **attached)
        self.put_tag(item.id, tag, item.ink)

    def put_tag(self, id: str, tag: Tag, ink: Runs) -> None:
        connector, block = (link and replace(link, ink=ink) for link in (tag.connector, tag.block))
        tag = replace(tag, ink=ink, connector=connector, block=block)  # type: ignore[arg-type]
        if tag != self.state.tags.get(id):
            self.state.set("tags", id, tag)

    def settle(self, item: Connector | Text) -> None:
        """Fix a connector's ends and route, or a text block's owner."""
        self.tag(item, **{"connector" if isinstance(item, Connector) else "block": item})
        self.decide(Decision("not-symbol", item.ink))
