"""One file per export format. A file whose name starts with `_` is shared by writers, not a format."""
