"""The characters that the reader knows."""

from string import ascii_lowercase, ascii_uppercase, digits

ALPHABET = ascii_lowercase + ascii_uppercase + digits + " ΩμπΔ√+-*/=<>()[]{}.,:;?!%^_'\"&|"
"""In the order of the network's outputs. One more output, the last, is CTC's blank."""
BLANK = len(ALPHABET)
LETTERS = len(ascii_lowercase)
