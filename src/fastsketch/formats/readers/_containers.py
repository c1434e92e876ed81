"""Opening gzip, zip, JSON and XML within the limits."""

import gzip
import io
import json
import zipfile
import zlib
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from fastsketch.errors import InkError
from fastsketch.formats.limits import (
    MAX_FILE_BYTES,
    MAX_JSON_CONTAINERS,
    MAX_JSON_VALUES,
    MAX_NESTING,
    MAX_XML_ELEMENTS,
)

# zipfile raises RuntimeError for a password and for a method of packing that it lacks.
_BAD_PACKING = (EOFError, OSError, RuntimeError, zlib.error, zipfile.BadZipFile)


def check_unpacked(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InkError(f"the file unpacks to over {MAX_FILE_BYTES // 10**6} MB, which is the limit")


def gunzipped(data: bytes) -> bytes:
    """Return the content of gzip data, and any other data as it is."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except _BAD_PACKING as error:
        raise InkError(f"the gzip data is cut off or damaged: {error}") from None
    check_unpacked(len(content))
    return content


def inflated(data: bytes) -> bytes:
    try:
        content = zlib.decompressobj().decompress(data, MAX_FILE_BYTES + 1)
    except zlib.error as error:
        raise InkError(f"the compressed data is damaged: {error}") from None
    check_unpacked(len(content))
    return content


class Archive:
    """A zip file in memory. All that is read from it counts against one limit."""

    def __init__(self, data: bytes) -> None:
        if data.count(b"PK\x01\x02") > 100_000:
            raise InkError("the zip archive has more than 100,000 members, which is the limit")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _BAD_PACKING:
            raise InkError("the file is cut off, or is not a zip archive") from None
        self.names = set(self._zip.namelist())
        self._unpacked = 0

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise InkError(f"the zip archive has no {name}")
        member = self._zip.getinfo(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InkError(f"{name} is not packed with deflate")  # The other methods unpack without a bound.
        self._unpacked += member.file_size
        check_unpacked(self._unpacked)
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)
        except _BAD_PACKING as error:
            raise InkError(f"{name} in the zip archive cannot be read: {error}") from None


def parse_json(data: bytes) -> Any:
    # Counting is a hundred times quicker than parsing, and bounds the memory that parsing takes.
    if data.count(b",") > MAX_JSON_VALUES:
        raise InkError(f"the JSON has more than {MAX_JSON_VALUES:,} values, which is the limit")
    if data.count(b"[") + data.count(b"{") > MAX_JSON_CONTAINERS:
        raise InkError(
            f"the JSON has more than {MAX_JSON_CONTAINERS:,} lists and objects, which is the limit"
        )
    try:
        return json.loads(data)
    except ValueError as error:
        raise InkError(f"the file is cut off, or is not JSON: {error}") from None


class _LocalNames(TreeBuilder):
    """Builds a tree without namespaces, since real files get them wrong."""

    depth = 0

    def start(self, tag: Any, attrs: Any) -> Element:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise InkError(f"the XML is nested more than {MAX_NESTING} deep, which is the limit")
        return super().start(tag.rpartition("}")[2], {k.rpartition("}")[2]: v for k, v in attrs.items()})

    def end(self, tag: str) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2])


def parse_xml(data: bytes) -> Element:
    """Parse XML, with tags and attributes under their local names. A DOCTYPE may not define entities."""
    if data.count(b"<") - data.count(b"</") > MAX_XML_ELEMENTS:
        raise InkError(f"the XML has more than {MAX_XML_ELEMENTS:,} elements, which is the limit")
    parser = DefusedXMLParser(target=_LocalNames())
    try:
        parser.feed(data.lstrip())
        return parser.close()
    except ParseError as error:
        raise InkError(f"the file is cut off, or is not XML: {error}") from None
    except DefusedXmlException:
        raise InkError("the XML defines entities, which are not read; save it as plain XML") from None
