"""The `circuits` domain."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from fastsketch.domains.circuits.parts import KINDS
from fastsketch.domains.circuits.placing import place
from fastsketch.domains.deferred import deferred
from fastsketch.domains.domain import Domain
from fastsketch.parse.lone import classify_by
from fastsketch.parse.nets import connect_nets
from fastsketch.parse.network.locator import NetworkLocator

PIN_SLOTS = {label: tuple(range(len(kind.pins))) for label, kind in KINDS.items()} | {
    "bjt": (0, 2, 1),
    "fet": (0, 2, 1),
}
LOCATOR = NetworkLocator(Path(__file__).with_name("network.npz"), PIN_SLOTS, bias=-0.5, temperature=1.3)
DOMAIN: Domain = Domain(
    "circuits",
    KINDS,
    LOCATOR,
    structure=partial(connect_nets, place=place),
    classifier=lambda strokes: classify_by(DOMAIN.parse, strokes),
    outline=deferred(f"{__package__}.outlines", "outline"),
    reader=deferred(f"{__package__}.reading", "read"),
    layout=deferred(f"{__package__}.tidy", "layout"),
    methods={
        "network": partial(replace, LOCATOR),
        "gennari": deferred(f"{__package__}.gennari", "paper_method"),
    },
    usual=deferred(f"{__package__}.outlines", "usual"),
)
