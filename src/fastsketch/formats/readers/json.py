"""The plain JSON ink file: `{"strokes": [{"x": [...], "y": [...], "t": [...]}]}`."""

from collections.abc import Iterator
from typing import BinaryIO

from fastsketch.errors import InkError
from fastsketch.formats.readers import excalidraw
from fastsketch.formats.readers._containers import parse_json
from fastsketch.formats.readers._page import PageBuilder, pen_of
from fastsketch.formats.reading import Reader
from fastsketch.ink.strokes import Ink, check_page_size


def read(file: BinaryIO) -> Iterator[Ink]:
    document = parse_json(file.read())
    if excalidraw.is_scene(document):  # Editors save these as `.excalidraw.json`.
        yield from excalidraw.pages_of(document)
        return
    strokes = document.get("strokes") if isinstance(document, dict) else None
    if not isinstance(strokes, list):
        raise InkError('this JSON is not an ink file, which is {"strokes": [{"x": [...], "y": [...]}, ...]}')
    check_page_size(len(strokes), 0)
    for index, stroke in enumerate(strokes):
        if not isinstance(stroke, dict) or not {"x", "y"} <= stroke.keys():
            raise InkError(f'stroke {index} is not {{"x": [...], "y": [...]}}')
    check_page_size(0, sum(len(stroke["x"]) for stroke in strokes if isinstance(stroke["x"], list)))
    page = PageBuilder()
    for stroke in strokes:
        columns = [stroke["x"], stroke["y"], *([stroke["t"]] if stroke.get("t") else [])]
        # Empty strokes stay, so that a result's stroke numbers are positions in the file's list.
        page.add_columns(columns, pen_of(stroke.get("color"), stroke.get("width")), keep_empty=True)
    yield page.ink


READER = Reader("a JSON ink file", (".json",), read)
