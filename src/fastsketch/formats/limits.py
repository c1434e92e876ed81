"""The largest files that the readers accept. The limits of one page are in `ink.limits`."""

MAX_FILE_BYTES = 100_000_000
"""Size of a file, and of all that is unpacked from it."""
MAX_SVG_BYTES = 40_000_000
"""Lower, since XML parsers are slow on the long attributes that hold paths."""
MAX_FILE_POINTS = 10_000_000
"""Points on all the pages that are read."""
MAX_PAGES = 10_000
MAX_NESTING = 200
"""Depth of XML elements, and of groups in any format."""
MAX_XML_ELEMENTS = 150_000
MAX_JSON_VALUES = 6_500_000
MAX_JSON_CONTAINERS = 2_000_000
"""Lists and objects in one JSON document."""
