"""Finding symbols in connected ink. Nothing here names a domain."""
