"""All that a domain has been taught, and the models that are made from it when they are first needed."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from threading import Lock

from fastsketch.diagram import Geometry, Match
from fastsketch.domains import saved
from fastsketch.domains.domain import Domain, built_in_names, resolve
from fastsketch.domains.likeness import Likeness
from fastsketch.domains.teaching.lessons import EXAMPLES_USED, Lesson, checked_lessons, checked_name
from fastsketch.domains.teaching.patterns import Pattern
from fastsketch.errors import InkError
from fastsketch.ink.memory import remembering
from fastsketch.ink.strokes import Stroke
from fastsketch.parse.taught.finder import Finder
from fastsketch.parse.taught.variation import Example
from fastsketch.symbols.idm import Features
from fastsketch.symbols.recogniser import Recogniser
from fastsketch.symbols.scorer import Scorer

RECOGNISERS = ("embedding", "two-stage")


class Course:
    def __init__(
        self, name: str, base: Domain | None, lessons: Mapping[str, Lesson], recogniser: str
    ) -> None:
        if recogniser not in RECOGNISERS:
            raise InkError(f"there is no recogniser {recogniser!r}; choose from {', '.join(RECOGNISERS)}")
        self.name, self.base, self.lessons = checked_name(name, "the name of a domain"), base, lessons
        self.kinds = {label: lesson.kind for label, lesson in lessons.items()}
        if base:
            _check_against(base, lessons)
            new = {label: kind for label, kind in self.kinds.items() if self.is_new(label)}
            self.kinds = {**base.kinds, **new}
        self._turns = any(kind.pins for kind in self.kinds.values())
        self._recogniser_name = recogniser
        self._patterns: dict[str, Pattern] = {}
        self._finder: Finder | None = None
        self._training = Lock()

    def pattern(self, label: str) -> Pattern:
        if label not in self._patterns:
            self._patterns[label] = Pattern(self.lessons[label])
        return self._patterns[label]

    def is_new(self, label: str) -> bool:
        """Tell a label that only the lessons know from one of the base."""
        return label in self.lessons and not (self.base and label in self.base.kinds)

    @cached_property
    def recogniser(self) -> Scorer:
        examples = {label: lesson.examples for label, lesson in self.lessons.items()}
        if self._recogniser_name == "two-stage":
            from fastsketch.symbols.two_stage import TwoStageRecogniser

            return TwoStageRecogniser(examples, rotation=self._turns)
        return Recogniser.learn(examples, [other.strokes for other in self._others], turns=self._turns)

    @cached_property
    def second_opinion(self) -> Callable[[Sequence[Stroke]], Features]:
        """Scores what the finder hesitates over. It learns from other features, so it errs elsewhere."""
        examples = {label: lesson.examples[:EXAMPLES_USED] for label, lesson in self.lessons.items()}
        return remembering(Recogniser.learn(examples, turns=True).scores_of)

    def prepare(self) -> None:
        """Make the models that whole drawings need, so that no stroke waits for one."""
        _ = self.finder(), self.second_opinion, [self.pattern(label) for label in self.lessons]

    def finder(self) -> Finder:
        with self._training:
            if self._finder is None:
                from fastsketch.parse.taught.training import train_finder

                self._finder = train_finder(
                    [self.pattern(label).examples() for label in self.lessons], self._others
                )
            return self._finder

    def classify(self, strokes: Sequence[Stroke]) -> list[Match]:
        taught = self.recogniser(strokes)
        if self.base is None:
            return taught
        known, sureness = self.base.classifier(strokes), sum(match.score for match in taught)
        if not (taught and self.outweighs(strokes, sureness - 0.25 * (known[0].score if known else 0))):
            return known
        scores, left = dict(taught), max(1 - sureness, 0)
        for label, score in known:
            scores[label] = scores.get(label, 0) + left * score
        return sorted(map(Match._make, scores.items()), key=lambda match: -match.score)

    def outweighs(self, strokes: Sequence[Stroke], sureness: float) -> bool:
        """Tell whether ink is a taught symbol, given a taught model's lead over the base.

        Those models have met the base's symbols only as outlines, so the ink must also be like an example.
        """
        return sureness + 4 * (float(self._likeness.of([strokes]).max()) - 0.85) > 0.8

    @cached_property
    def _likeness(self) -> Likeness:
        examples = [ink for lesson in self.lessons.values() for ink in lesson.examples[:EXAMPLES_USED]]
        return Likeness(examples, self._turns)

    @cached_property
    def _others(self) -> list[Example]:
        """The base's symbols, which must not be taken for taught ones."""
        if (base := self.base) is None:
            return []
        usual = base.usual or (lambda label: Geometry((0.0, 0.0), (1.0, 0.7)))
        return [
            Example(*base.outline(label, usual(label), variant))
            for label, kind in base.kinds.items()
            if label not in self.lessons
            for variant in kind.variants or (None,)
        ]

    def to_bytes(self) -> bytes:
        base = self.base
        if base and (base.name not in built_in_names() or resolve(base.name) is not base):
            raise InkError(f"{self.name} cannot be saved: its base is not a built-in domain as it ships")
        body = {
            "name": self.name,
            "base": base and base.name,
            "recogniser": self._recogniser_name,
            "symbols": [lesson.to_dict() for lesson in self.lessons.values()],
            "finder": self._finder and self._finder.to_dict(),
        }
        return saved.encode("domain", body)

    @classmethod
    def from_dict(cls, content: saved.Json) -> "Course":
        examples, pins, spice = (
            {s["label"]: s[key] for s in content["symbols"]} for key in ("examples", "pins", "spice")
        )
        base = resolve(content["base"]) if content["base"] else None
        course = cls(content["name"], base, checked_lessons(examples, pins, spice, {}), content["recogniser"])
        if content.get("finder"):
            course._finder = Finder.from_dict(content["finder"], len(course.lessons))
        return course


def _check_against(base: Domain, lessons: Mapping[str, Lesson]) -> None:
    for label, lesson in lessons.items():
        if label in base.kinds and (lesson.kind.pins or lesson.kind.spice):
            raise InkError(
                f"{base.name} already has {label!r}: more examples cannot change its pins or SPICE line"
            )
        if lesson.kind.pins and not base.is_wired:
            raise InkError(f"{label!r} cannot have pins: the symbols of {base.name} are joined by connectors")
