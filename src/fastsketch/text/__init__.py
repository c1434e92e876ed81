"""Reading handwriting."""
