"""Xournal++ and Xournal notebooks: gzip, zip or plain XML, in points from each page's top left."""

from collections.abc import Iterator
from typing import BinaryIO
from xml.etree.ElementTree import Element

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.readers._containers import Archive, gunzipped, parse_xml
from fastsketch.formats.readers._page import PageBuilder, check_numbers, no_pen_ink, pen_of
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, check_page_size

_COLORS = {
    "black": "#000000",
    "blue": "#3333cc",
    "red": "#ff0000",
    "green": "#008000",
    "gray": "#808080",
    "lightblue": "#00c0ff",
    "lightgreen": "#00ff00",
    "magenta": "#ff00ff",
    "orange": "#ff8000",
    "yellow": "#ffff00",
    "white": "#ffffff",
}


def read(file: BinaryIO) -> Iterator[Ink]:
    data = file.read()
    root = parse_xml(Archive(data).read("content.xml") if data.startswith(b"PK") else gunzipped(data))
    if root.tag not in ("xournal", "MrWriter"):
        raise InkError(f"this XML is not a Xournal notebook: it has <{root.tag}> and no <xournal>")
    if root.find("page/layer/stroke") is None and root.find("page/layer/*") is not None:
        raise no_pen_ink("typed text or pictures")
    return map(_page, root.iterfind("page"))


def _page(sheet: Element) -> Ink:
    strokes = [s for s in sheet.iterfind("layer/stroke") if s.get("tool") not in ("highlighter", "eraser")]
    texts = [stroke.text or "" for stroke in strokes]
    check_page_size(len(strokes), 0)
    check_numbers(texts)
    page = PageBuilder()
    for stroke, text in zip(strokes, texts, strict=True):
        values = text.split()
        if "," in text:  # Old versions wrote the decimal comma of the user's language.
            values = [value.replace(",", ".") for value in values]
        if len(values) % 2:
            raise InkError(f"stroke {len(page.ink)} has an x with no y")
        color, width = stroke.get("color", ""), stroke.get("width", "").lstrip().partition(" ")[0]
        pen = pen_of(_COLORS.get(color, color), width.replace(",", "."))
        page.add(np.array(values, dtype=np.float64).reshape(-1, 2), pen)
    return page.ink


READER = Reader("a Xournal file", (".xopp", ".xoj"), read)
