"""One file per ink format. A file whose name starts with `_` is a part of a reader, not a format."""
