"""The whole result as JSON: `Diagram.to_dict()`, which `../diagram.schema.json` describes."""

import json

from fastsketch.diagram import Diagram
from fastsketch.formats.writing import Writer


def write(diagram: Diagram) -> str:
    """Put each item on a line of its own, which suits both reading and `diff`."""
    fields = []
    for key, value in diagram.to_dict().items():
        if isinstance(value, list) and value:
            items = ",\n  ".join(json.dumps(item, allow_nan=False) for item in value)
            fields.append(f' "{key}": [\n  {items}\n ]')
        else:
            fields.append(f' "{key}": {json.dumps(value)}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


WRITER = Writer("JSON", (".json",), write)
