"""Unpacking LZ-String, the LZW variant in which Obsidian stores Excalidraw scenes.

The `lzstring` package has no bound on its output, so a small file could fill the memory.
"""

import base64

import numpy as np

from fastsketch.errors import InkError
from fastsketch.formats.readers._containers import check_unpacked

_END = 2
_MAX_PACKED_BYTES = 10_000_000


def unpack(packed: bytes) -> bytes:
    """Return the UTF-8 text that base64 LZ-String data stands for."""
    if len(packed) > _MAX_PACKED_BYTES:
        raise InkError(f"the compressed scene is over {_MAX_PACKED_BYTES // 10**6} MB, which is the limit")
    digits = b"".join(packed.split()).rstrip(b"=")
    raw = np.frombuffer(base64.b64decode(digits + b"A" * (-len(digits) % 4)), np.uint8)
    stream = np.packbits(np.unpackbits(raw), bitorder="little").tobytes()  # Codes come lowest bit first.
    position = 0

    def take(bits: int) -> int:
        nonlocal position
        start, shift = divmod(position, 8)
        if start >= len(stream):
            raise InkError("the compressed scene is cut off")
        position += bits
        return int.from_bytes(stream[start : start + 5], "little") >> shift & ((1 << bits) - 1)

    phrases = ["", "", ""]  # Codes 0 and 1 announce a new character of 8 or 16 bits.
    output: list[str] = []
    size = 0
    while (code := take(len(phrases).bit_length())) != _END:
        if code < _END:
            phrases.append(chr(take(8 << code)))
            code = len(phrases) - 1
        phrase = output[-1] + output[-1][0] if code == len(phrases) else phrases[code]
        if output:
            phrases.append(output[-1] + phrase[0])
        output.append(phrase)
        size += len(phrase)
        check_unpacked(size)
    return "".join(output).encode(errors="replace")
