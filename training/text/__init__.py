"""Training the handwriting reader: `python -m training.text`."""
