"""The `shapes` domain: the basic and arrow stencils, with connectors and writing."""

from fastsketch.domains.deferred import deferred
from fastsketch.domains.domain import Domain
from fastsketch.domains.shapes.recognition import DETECTOR, LOCATOR, RECOGNISER, method, paper_method
from fastsketch.domains.shapes.stencil import STENCIL
from fastsketch.parse.connectors import connect_arrows

DOMAIN = Domain(
    "shapes",
    STENCIL.kinds,
    LOCATOR,
    structure=connect_arrows,
    classifier=RECOGNISER,
    outline=STENCIL.outline,
    reader=deferred("fastsketch.domains.flowcharts.reading", "read"),
    layout=deferred("fastsketch.domains.flowcharts.tidy", "layout"),
    methods={"trained": method, "wu": paper_method},
    edits=DETECTOR,
    fit=STENCIL.fit,
    usual=STENCIL.usual,
)
