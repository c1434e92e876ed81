"""The ink in PowerPoint and Word files, in hundredths of a millimetre.

Each piece of ink is an InkML part with an origin of its own, and the slide or the text says which box it
fills. A slide is a page. Word does not store where its paragraphs fall, so their heights are estimated.
"""

import math
import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO
from xml.etree.ElementTree import Element

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.readers import inkml
from fastsketch.formats.readers._containers import Archive, parse_xml
from fastsketch.formats.readers._page import PageBuilder, no_pen_ink, turned
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, Pen, Stroke

_EMU = 360
"""Office's units of position in a hundredth of a millimetre."""
_PARAGRAPH, _MARGIN, _LETTERS_A_LINE = 794.0, 2540.0, 95
"""Of Word's default page and style."""
_INK_PART = re.compile(r"(?:word|ppt)/ink/[^/]*?(\d*)\.xml")

Place = Callable[[Stroke], Stroke]
Placed = tuple[Element, list[Place]]
"""A `<contentPart>`, and the moves that take its box to the page, innermost first."""


def read(file: BinaryIO) -> Iterator[Ink]:
    archive = Archive(file.read())
    parts = sorted(
        (int(match[1] or 0), match[0]) for match in map(_INK_PART.fullmatch, archive.names) if match
    )
    if not parts:
        if not any(name.startswith(("word/", "ppt/")) for name in archive.names):
            raise InkError("this zip archive is not a Word or PowerPoint file")
        raise no_pen_ink("typed text, shapes or pictures")
    sheets = list(_sheets(archive))
    if not any(placed for _, placed in sheets):  # Ink in a header, a comment or a master slide.
        for _, name in parts:
            yield inkml.page_of(parse_xml(archive.read(name)), in_himetric=True)
        return
    for targets, placed in sheets:
        page = PageBuilder()
        for part, moves in placed:
            name = targets[part.attrib["id"]]
            if _INK_PART.fullmatch(name):
                _add(page, parse_xml(archive.read(name)), part.find("xfrm"), moves)
        yield page.ink


def _sheets(archive: Archive) -> Iterator[tuple[dict[str, str], list[Placed]]]:
    if "ppt/presentation.xml" in archive.names:
        slides = _targets(archive, "ppt/presentation.xml")
        for entry in parse_xml(archive.read("ppt/presentation.xml")).iterfind("sldIdLst/sldId"):
            name = slides[entry.attrib["id"]]
            yield _targets(archive, name), list(_placed(parse_xml(archive.read(name)), []))
    elif "word/document.xml" in archive.names:
        targets = _targets(archive, "word/document.xml")
        for placed in _word_pages(parse_xml(archive.read("word/document.xml"))):
            yield targets, placed


def _targets(archive: Archive, part: str) -> dict[str, str]:
    """Return the parts that `part` refers to, by relationship id."""
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    links = parse_xml(archive.read(listing)) if listing in archive.names else ()
    return {
        link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        for link in links
    }


def _word_pages(document: Element) -> list[list[Placed]]:
    pages: list[list[Placed]] = [[]]
    top = _MARGIN
    for paragraph in _outermost(document, "p"):
        if paragraph.find("r/lastRenderedPageBreak") is not None and top > _MARGIN:
            pages.append([])
            top = _MARGIN
        letters = sum(len(run.text or "") for run in paragraph.iterfind("r/t"))
        height, left = _PARAGRAPH * max(1, math.ceil(letters / _LETTERS_A_LINE)), _MARGIN
        for frame in (frame for drawing in _outermost(paragraph, "drawing") for frame in drawing):
            corner = np.array([_offset(frame, "positionH", left), _offset(frame, "positionV", top)])
            pages[-1] += _placed(frame, [partial(np.add, corner)])
            if frame.tag == "inline":
                size = _pair(frame, "extent")
                height, left = max(height, size[1]), left + size[0]
        top += height
        if paragraph.find("r/br[@type='page']") is not None:
            pages.append([])
            top = _MARGIN
    return pages


def _outermost(element: Element, tag: str) -> Iterator[Element]:
    for child in element:
        if child.tag == tag:
            yield child
        elif child.tag != "Fallback":  # A copy for programs that know no ink.
            yield from _outermost(child, tag)


def _offset(frame: Element, tag: str, start: float) -> float:
    position = frame.find(tag)
    if position is None:
        return start
    origin = {"page": 0.0, "margin": _MARGIN}.get(position.get("relativeFrom", ""), start)
    return origin + float(position.findtext("posOffset") or 0) / _EMU


def _placed(element: Element, moves: list[Place]) -> Iterator[Placed]:
    group = element.find("grpSpPr/xfrm")
    if group is not None and _pair(group, "chExt").any():
        moves = [_into(group, _pair(group, "chOff"), _pair(group, "chExt")), *moves]
    for child in element:
        if child.tag == "contentPart":
            yield child, moves
        elif child.tag != "Fallback":
            yield from _placed(child, moves)


def _add(page: PageBuilder, root: Element, box: Element | None, moves: list[Place]) -> None:
    ink = inkml.page_of(root, in_himetric=True)
    if ink and box is not None:
        xy = np.concatenate(ink)[:, :2]
        moves = [_into(box, xy.min(axis=0), np.ptp(xy, axis=0)), *moves]
    for index, stroke in enumerate(ink):
        for move in moves:
            stroke[:, :2] = move(stroke[:, :2])
        page.add(stroke, ink.pens.get(index, Pen()))


def _into(box: Element, corner: Stroke, size: Stroke) -> Place:
    """Return the move that fits a rectangle into an `<xfrm>`."""
    extent = _pair(box, "ext")
    centre = _pair(box, "off") + extent / 2
    flips = [-1 if box.get(flip) in ("1", "true") else 1 for flip in ("flipH", "flipV")]
    scale = np.divide(extent, size, out=np.ones(2), where=size > 0) * flips
    angle = math.radians(float(box.get("rot", 0)) / 60_000)
    return lambda xy: turned((xy - corner - size / 2) * scale, angle) + centre


def _pair(parent: Element, tag: str) -> Stroke:
    found = parent.find(tag)
    values = {} if found is None else found.attrib
    return np.array([float(values.get(axis, values.get(f"c{axis}", 0))) for axis in "xy"]) / _EMU


READER = Reader("a Word or PowerPoint file", (".docx", ".docm", ".pptx", ".pptm", ".ppsx"), read)
