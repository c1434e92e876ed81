"""Features and classifiers for one symbol at a time."""
