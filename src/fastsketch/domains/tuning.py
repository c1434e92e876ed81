"""Tune a locator's thresholds to one user's corrected sketches, as Gennari 2005 proposes in section 6."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from fastsketch.diagram import Diagram
from fastsketch.domains.domain import Domain
from fastsketch.domains.teaching.locator import TaughtLocator
from fastsketch.errors import InkError
from fastsketch.ink.strokes import Runs
from fastsketch.parse.gennari import GennariLocator
from fastsketch.parse.network.locator import NetworkLocator
from fastsketch.parse.page import Page
from fastsketch.parse.stages import Locator

Thresholds = Mapping[str, float]
"""By names such as `gennari.tolerance`. Each kind of locator heeds its own."""

_NAMES: dict[type, str] = {GennariLocator: "gennari", NetworkLocator: "network", TaughtLocator: "taught"}
_TRIALS: dict[str, tuple[float, ...]] = {
    "gennari.split_error": (0.012, 0.02, 0.035),
    "gennari.least_arc_deg": (36, 60, 90),
    "gennari.merge_growth": (0.1, 0.6, 1.5),
    "gennari.tolerance": (0.15, 0.25, 0.35),
    "gennari.density_drop": (0.1, 0.2, 0.3),
    "gennari.least_differences": (1, 2),
    "gennari.fair_match": (5e-3, 3e-4, 2e-5, 1e-6),
    "gennari.good_match": (0.1, 5e-3, 3e-4, 2e-5),
    "gennari.threshold": (0, 1, 2),
    "gennari.lowered_threshold": (0, 1),
    "network.bias": (-1, 0, 1, 2, 3),
    "network.scorer_share": (0.2, 0.4, 0.6),
    "taught.threshold": (0.15, 0.25, 0.4, 0.6, 0.8),
}
_LEAST_GAIN = 2
"""Errors that a change must save. One may be luck."""


def tuned(locator: Locator, thresholds: Thresholds) -> Locator:
    """Return the locator with those of the thresholds that are its own."""
    options: dict[str, Any] = {
        name.partition(".")[2]: thresholds[name] for name in _names(locator) if name in thresholds
    }
    if not options:
        return locator
    return locator.changed(**options) if isinstance(locator, GennariLocator) else replace(locator, **options)  # type: ignore[type-var]


def tune(
    domain: Domain, corrected: Sequence[Diagram], start: Thresholds, adapt: Callable[[Thresholds], Domain]
) -> dict[str, float]:
    """Try each threshold in turn, and keep the values that save errors. `adapt` makes a domain from them."""
    if not _names(domain.locator):
        raise InkError(f"this way of finding the symbols of {domain.name} has no thresholds to tune")
    best = dict(start)
    fewest = _errors(adapt(best), corrected)
    for name in _names(domain.locator):
        if fewest >= _LEAST_GAIN:
            errors, value = min(
                (_errors(adapt({**best, name: value}), corrected), value) for value in _TRIALS[name]
            )
            if errors <= fewest - _LEAST_GAIN:
                best[name], fewest = value, errors
    return best


def _names(locator: Locator) -> list[str]:
    own = [method for kind, method in _NAMES.items() if isinstance(locator, kind)]
    return [name for name in _TRIALS if name.partition(".")[0] in own]


def _errors(domain: Domain, corrected: Sequence[Diagram]) -> int:
    """Count the symbols that are missed or made up when the ink is read without the corrections."""
    errors = 0
    for diagram in corrected:
        page = Page(domain)
        for id, stroke in diagram.strokes.items():
            page.put(id, stroke)
        found = page.diagram().symbols
        right = sum(
            any(f.label == s.label and _overlap(f.ink, s.ink) > 0.5 for f in found) for s in diagram.symbols
        )
        errors += len(found) + len(diagram.symbols) - 2 * right
    return errors


def _overlap(a: Runs, b: Runs) -> float:
    shared = sum(
        max(min(past, end) - max(first, start), 0) for s, first, past in a for t, start, end in b if s == t
    )
    return shared / max(sum(past - first for _, first, past in a + b) - shared, 1)
