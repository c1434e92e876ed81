"""The live sketch: a log of actions and the diagram that follows from it."""
