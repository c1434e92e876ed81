"""What a page may send, as checked types, and how answers are written."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from fastsketch.ink.limits import MAX_COORDINATE, MAX_STROKES
from fastsketch.pen.backend import Mode, Tool

MAX_MESSAGE_BYTES = 1_000_000
MAX_CONTACT_POINTS = 10_000

Number = Annotated[float, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Length = Annotated[float, Meta(gt=0, le=MAX_COORDINATE)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Items = Annotated[list[Name | int], Meta(max_length=MAX_STROKES)]
Points = Annotated[list[tuple[Number, Number, Number]], Meta(min_length=1, max_length=MAX_CONTACT_POINTS)]
Style = Literal["us", "iec"]


class Message(Struct, tag=str.lower, forbid_unknown_fields=True):
    """Its `type` is the name of its class, in lower case."""


class Contact(Message):
    tool: Tool
    mode: Mode
    points: Points
    pixel: Length = 1.0
    pen_seen: bool = False


class Undo(Message):
    pass


class Redo(Message):
    pass


class Erase(Message):
    items: Items


class Move(Message):
    items: Items
    by: tuple[Number, Number]


class Resize(Message):
    items: Items
    factor: Length
    about: tuple[Number, Number]


class Copy(Message):
    items: Items


class Paste(Message):
    step: Number
    """Each paste lands this much further right and down."""


class Place(Message):
    label: Name
    center: tuple[Number, Number]
    size: tuple[Length, Length]
    angle: Number = 0.0
    variant: Name | None = None


class Beautify(Message):
    items: Items | None = None


class Group(Message):
    items: Items


class Reject(Message):
    item: Name


class Relabel(Message):
    item: Name
    label: Name
    variant: Name | None = None


class Text(Message):
    item: Name
    text: str | None


class Configure(Message):
    name: Literal["live_conversion", "scribble_deletes"]
    on: bool


Command = (
    Undo | Redo | Erase | Move | Resize | Copy | Paste
    | Place | Beautify | Group | Reject | Relabel | Text | Configure
)  # fmt: skip
Action = Contact | Command


class Edit(Message):
    id: Annotated[str, Meta(pattern=r"\A[0-9a-z-]{1,40}\Z")]
    sketch: Name
    action: msgspec.Raw
    """Decoded apart, so that a bad action is still answered by its id."""


class Watch(Message):
    """What this page wants after each change, besides the labels."""

    view: Literal["ink", "fitted", "tidy"] = "ink"
    style: Style = "us"
    analysis: Literal["auto", "op", "transient", "ac"] | None = None


class Lesson(Struct, forbid_unknown_fields=True):
    label: Annotated[str, Meta(min_length=1, max_length=40)]
    examples: Annotated[
        list[Annotated[list[Points], Meta(min_length=1, max_length=40)]], Meta(min_length=1, max_length=10)
    ]
    pins: Annotated[dict[Name, tuple[Number, Number]], Meta(max_length=16)] = {}
    """Each as shares of the first example's box, from its top left."""
    spice: Name | None = None


read_message = msgspec.json.Decoder(Edit | Watch).decode
read_action = msgspec.json.Decoder(Action).decode
read_lesson = msgspec.json.Decoder(Lesson).decode
UNREADABLE = (msgspec.MsgspecError, RecursionError, UnicodeError)
"""What the three readers raise."""

_ENCODER = msgspec.json.Encoder(enc_hook=lambda array: array.tolist())


def encode(value: Any) -> bytes:
    """Return JSON. Arrays become lists."""
    return _ENCODER.encode(value)
