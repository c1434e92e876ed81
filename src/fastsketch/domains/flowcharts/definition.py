"""The `flowcharts` domain."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from fastsketch.domains.deferred import deferred
from fastsketch.domains.domain import Domain
from fastsketch.domains.flowcharts import shapes, structure
from fastsketch.domains.flowcharts.locator import FlowchartLocator
from fastsketch.parse.lone import classify_by

LOCATOR = FlowchartLocator(Path(__file__).with_name("network.npz"))
DOMAIN: Domain = Domain(
    "flowcharts",
    shapes.KINDS,
    LOCATOR,
    structure=structure.connect,
    classifier=lambda strokes: classify_by(DOMAIN.parse, strokes),
    outline=shapes.outline,
    reader=deferred(f"{__package__}.reading", "read"),
    layout=deferred(f"{__package__}.tidy", "layout"),
    methods={"network": partial(replace, LOCATOR), "wu": deferred(f"{__package__}.wu", "paper_method")},
    edits=deferred(f"{__package__}.wu", "detect_edit"),
    fit=shapes.fit,
    usual=lambda label: shapes.STENCIL[label].usual(),
)
