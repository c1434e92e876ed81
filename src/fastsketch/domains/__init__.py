"""The built-in domains, one folder each, and teaching new ones."""
