"""Readers and writers, one format a file.

A file in `readers/` defines `READER`, and one in `writers/` defines `WRITER`. They are found and loaded
when first needed, and a writer's format is named after its file.
"""

from fastsketch.formats.reading import Reader, read_ink, read_ink_bytes, readable_suffixes
from fastsketch.formats.writing import Writer, export, format_of, save, writers_for

__all__ = [
    "Reader",
    "Writer",
    "export",
    "format_of",
    "read_ink",
    "read_ink_bytes",
    "readable_suffixes",
    "save",
    "writers_for",
]
