"""The generator of labelled ink, and the commands that train the shipped models."""
