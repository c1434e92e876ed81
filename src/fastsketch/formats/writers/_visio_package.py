"""The zip of parts around one Visio page ([MS-VSDX], section 2.3)."""

import io
import zipfile
from typing import Any
from xml.etree.ElementTree import Element

from fastsketch.formats.writers._markup import child, number, xml_text

_VISIO = "http://schemas.microsoft.com/office/visio/2012/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPES = {"document": "drawing.main", "pages/pages": "pages", "pages/page1": "page"}
_BASE_STYLE: dict[str, Any] = {
    **{"EnableLineProps": 1, "EnableFillProps": 1, "EnableTextProps": 1},
    **{"LineWeight": 0.01, "LineColor": "#000000", "LinePattern": 1, "LineCap": 0},
    **{"BeginArrow": 0, "EndArrow": 0, "BeginArrowSize": 2, "EndArrowSize": 2},
    **{"FillForegnd": "#FFFFFF", "FillPattern": 1, "ShdwPattern": 0, "VerticalAlign": 1},
    **{"LeftMargin": 0, "RightMargin": 0, "TopMargin": 0, "BottomMargin": 0},
}

Value = float | str | tuple[float | str, str]
"""A cell's value, perhaps with the formula that gives it."""


def cells(parent: Element, **values: Value) -> Element:
    for name, content in values.items():
        value, formula = content if isinstance(content, tuple) else (content, None)
        child(parent, "Cell", N=name, V=value if isinstance(value, str) else number(value, 5), F=formula)
    return parent


def part(tag: str) -> Element:
    return Element(tag, {"xmlns": _VISIO, "xmlns:r": _RELATIONSHIPS})


def package(page: Element, width: float, height: float, font_size: float) -> bytes:
    """Return the file for a `PageContents` element. Lengths are in inches."""
    types = Element("Types", xmlns=f"{_PACKAGE}content-types")
    child(
        types,
        "Default",
        Extension="rels",
        ContentType="application/vnd.openxmlformats-package.relationships+xml",
    )
    child(types, "Default", Extension="xml", ContentType="application/xml")
    for name, kind in _TYPES.items():
        child(
            types,
            "Override",
            PartName=f"/visio/{name}.xml",
            ContentType=f"application/vnd.ms-visio.{kind}+xml",
        )

    document = part("VisioDocument")
    child(child(document, "FaceNames"), "FaceName", NameU="Arial")
    style = cells(child(child(document, "StyleSheets"), "StyleSheet", ID=0, NameU="No Style"), **_BASE_STYLE)
    cells(
        child(child(style, "Section", N="Character"), "Row", IX=0),
        Font="Arial",
        Color="#000000",
        Size=font_size,
    )
    cells(child(child(style, "Section", N="Paragraph"), "Row", IX=0), HorzAlign=1, SpLine=-1.2)

    pages = part("Pages")
    entry = child(pages, "Page", ID=0, NameU="Page-1", Name="Page-1")
    cells(child(entry, "PageSheet"), PageWidth=width, PageHeight=height, PageScale=1, DrawingScale=1)
    child(entry, "Rel", **{"r:id": "rId1"})

    parts = {
        "[Content_Types].xml": types,
        "_rels/.rels": _link("document", "visio/document.xml"),
        "visio/document.xml": document,
        "visio/_rels/document.xml.rels": _link("pages", "pages/pages.xml"),
        "visio/pages/pages.xml": pages,
        "visio/pages/_rels/pages.xml.rels": _link("page", "page1.xml"),
        "visio/pages/page1.xml": page,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for (
            name,
            root,
        ) in parts.items():  # A bare ZipInfo has a fixed date, so equal diagrams give equal files.
            text = '<?xml version="1.0" encoding="utf-8"?>\n' + xml_text(root)
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _link(kind: str, target: str) -> Element:
    root = Element("Relationships", xmlns=f"{_PACKAGE}relationships")
    kinds = "http://schemas.microsoft.com/visio/2010/relationships/"
    child(root, "Relationship", Id="rId1", Type=kinds + kind, Target=target)
    return root
