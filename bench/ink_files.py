"""The same strokes as a small file of each readable format, for the tests, the fuzzer and the benchmark."""

import gzip
import io
import json
import struct
import zipfile
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from fastsketch.ink.strokes import Stroke

Strokes = Sequence[Stroke]
COLOR = "#000000"


def scribbles(count: int, points: int = 50, seed: int = 0) -> list[Stroke]:
    """Return random strokes on a grid of quarters, which every format stores exactly."""
    rng = np.random.default_rng(seed)
    steps = rng.integers(-12, 13, (count, points, 2)).cumsum(axis=1) / 4
    return list(steps + rng.integers(100, 900, (count, 1, 2)))


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _listed(xy: Stroke, within: str, between: str) -> str:
    return between.join(f"{x:g}{within}{y:g}" for x, y in xy.tolist())


def plain_json(strokes: Strokes) -> bytes:
    listed = [{"x": xy[:, 0].tolist(), "y": xy[:, 1].tolist(), "color": COLOR, "width": 2} for xy in strokes]
    return json.dumps({"strokes": listed}).encode()


def quickdraw(strokes: Strokes) -> bytes:
    return json.dumps({"word": "scribble", "drawing": [xy.T.tolist() for xy in strokes]}).encode() + b"\n"


def inkml(strokes: Strokes) -> bytes:
    """With first differences, as Office writes."""
    traces = ""
    for xy in strokes:
        first_step, steps = _listed(xy[1:2] - xy[:1], "'", ""), _listed(np.diff(xy[1:], axis=0), " ", ",")
        traces += f"""<trace brushRef="#b">{_listed(xy[:1], " ", "")},'{first_step},{steps}</trace>\n"""
    return f"""<ink xmlns="http://www.w3.org/2003/InkML"><definitions><brush xml:id="b">
<brushProperty name="color" value="{COLOR}"/><brushProperty name="width" value="2"/></brush></definitions>
<traceFormat><channel name="X"/><channel name="Y"/></traceFormat>\n{traces}</ink>""".encode()


def relationships(**targets: str) -> str:
    links = "".join(f'<Relationship Id="{key}" Target="{target}"/>' for key, target in targets.items())
    return f"<Relationships>{links}</Relationships>"


def content_part(key: str, x: float, y: float, width: float, height: float, more: str = "") -> str:
    """Place an ink part of an Office file. Lengths are in hundredths of a millimetre."""
    box = f'<off x="{x * 360}" y="{y * 360}"/><ext cx="{width * 360}" cy="{height * 360}"/>'
    return f'<contentPart xmlns:r="r" r:id="{key}"><xfrm {more}>{box}</xfrm></contentPart>'


def slides(bodies: Sequence[str], inks: Mapping[str, bytes]) -> bytes:
    numbers = range(len(bodies))
    order = "".join(f'<sldId id="{256 + n}" r:id="s{n}"/>' for n in numbers)
    links = relationships(**{key: f"../ink/{key}.xml" for key in inks})
    return zipped(
        {
            "ppt/presentation.xml": f'<presentation xmlns:r="r"><sldIdLst>{order}</sldIdLst></presentation>',
            "ppt/_rels/presentation.xml.rels": relationships(**{f"s{n}": f"slides/{n}.xml" for n in numbers}),
            **{f"ppt/slides/{n}.xml": f"<sld><spTree>{bodies[n]}</spTree></sld>" for n in numbers},
            **{f"ppt/slides/_rels/{n}.xml.rels": links for n in numbers},
            **{f"ppt/ink/{key}.xml": ink for key, ink in inks.items()},
        }
    )


def powerpoint(strokes: Strokes) -> bytes:
    xy = np.concatenate(strokes)
    (x, y), (width, height) = xy.min(axis=0), np.ptp(xy, axis=0)
    return slides([content_part("ink1", x, y, width, height)], {"ink1": inkml([s - (x, y) for s in strokes])})


def xournal(strokes: Strokes) -> bytes:
    drawn = "".join(
        f'<stroke tool="pen" color="black" width="2">{_listed(xy, " ", " ")}</stroke>\n' for xy in strokes
    )
    return gzip.compress(f"<xournal><page><layer>{drawn}</layer></page></xournal>".encode(), 1, mtime=0)


def excalidraw(strokes: Strokes) -> bytes:
    pen = {"type": "freedraw", "angle": 0, "strokeColor": COLOR, "strokeWidth": 2}
    elements = [{**pen, "x": xy[0, 0], "y": xy[0, 1], "points": (xy - xy[0]).tolist()} for xy in strokes]
    return json.dumps({"type": "excalidraw", "elements": elements}).encode()


def tldraw(strokes: Strokes) -> bytes:
    records: list[dict[str, object]] = [{"typeName": "page", "id": "page", "index": "a1"}]
    for number, xy in enumerate(strokes):
        points = [{"x": x, "y": y, "z": 0.5} for x, y in xy.tolist()]
        shape = {"typeName": "shape", "type": "draw", "id": str(number), "parentId": "page", "x": 0, "y": 0}
        records.append({**shape, "index": f"a{number:06}", "props": {"segments": [{"points": points}]}})
    return json.dumps({"records": records}).encode()


def svg(strokes: Strokes) -> bytes:
    paths = "".join(f'<path class="ink" d="M{_listed(xy, ",", " L")}"/>\n' for xy in strokes)
    style = f"<style>g .ink {{ stroke: {COLOR}; stroke-width: 2; fill: none }}</style>"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg">{style}<g transform="scale(1)">{paths}</g></svg>'.encode()
    )


def _remarkable_header(version: int) -> bytes:
    return f"reMarkable .lines file, version={version}".ljust(43).encode()


def remarkable_layers(strokes: Strokes, version: int = 5) -> bytes:
    header = "<II4xf4xI" if version == 5 else "<II4xfI"
    lines = (
        struct.pack(header, 17, 0, 2, len(xy)) + np.pad(xy, ((0, 0), (0, 4))).astype("<f4").tobytes()
        for xy in strokes
    )
    return _remarkable_header(version) + struct.pack("<II", 1, len(strokes)) + b"".join(lines)


def _tagged(index: int, value: int | bytes | list[bytes]) -> bytes:
    """Write a field of a version 6 page: an int as an id, bytes as they are, and a list as nested data."""

    def varying(number: int) -> bytes:
        return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varying(number // 128)

    if isinstance(value, int):
        return varying(index * 16 + 15) + b"\0" + varying(value)
    if isinstance(value, bytes):
        return varying(index * 16 + len(value)) + value
    return varying(index * 16 + 12) + struct.pack("<I", sum(map(len, value))) + b"".join(value)


def remarkable_scene(strokes: Strokes, visible: bool = True) -> bytes:
    def block(kind: int, *fields: bytes) -> bytes:
        return struct.pack("<I4B", sum(map(len, fields)), 0, 2, 2, kind) + b"".join(fields)

    def item(kind: int, parent: int, key: int, *value: bytes) -> bytes:
        links = (_tagged(index, other) for index, other in enumerate((parent, key, 0, 0), 1))
        return block(kind, *links, _tagged(5, bytes(4)), _tagged(6, [bytes([kind - 2]), *value]))

    blocks = [block(2, _tagged(1, 11), _tagged(3, [_tagged(1, 0), _tagged(2, bytes([visible]))]))]
    blocks.append(item(4, 1, 12, _tagged(2, 11)))
    for key, xy in enumerate(strokes, 13):
        points = b"".join(struct.pack("<ffHHBB", x, y, 0, 8, 0, 0) for x, y in xy.tolist())
        pen = (struct.pack("<I", 17), bytes(4), struct.pack("<d", 1), bytes(4))
        blocks.append(
            item(5, 11, key, *(_tagged(n, part) for n, part in enumerate(pen, 1)), _tagged(5, [points]))
        )
    return _remarkable_header(6) + b"".join(blocks)


FILES: dict[str, Callable[[Strokes], bytes]] = {
    "plain.json": plain_json,
    "ink.inkml": inkml,
    "slides.pptx": powerpoint,
    "notes.xopp": xournal,
    "scene.excalidraw": excalidraw,
    "board.tldr": tldraw,
    "version-5.rm": remarkable_layers,
    "version-6.rm": remarkable_scene,
    "picture.svg": svg,
    "doodles.ndjson": quickdraw,
}
