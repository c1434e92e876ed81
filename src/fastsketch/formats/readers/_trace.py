"""Decoding the text of an InkML trace (InkML 1.0, section 3.2.1)."""

import re
from collections.abc import Sequence

import numpy as np

from fastsketch.errors import InkError
from fastsketch.ink.strokes import Stroke

_VALUE = re.compile(
    r"""(?:([!'"])\s*)?(-?#[0-9A-Fa-f]+|[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])|(\S)"""
)
_UP_TO_LAST_CODE = re.compile(r".*[^-\d.,\s][^,]*", re.DOTALL)


class _Channel:
    """One channel of a trace, with the coding that it keeps from point to point."""

    def __init__(self) -> None:
        self.mode = "!"
        self.value = self.step = self.change = 0.0

    def next(self, prefix: str, token: str) -> float:
        self.mode = prefix or self.mode
        if token in "?TF":
            return np.nan
        if token == "*":
            number = {"!": self.value, "'": self.step, '"': self.change}[self.mode]
        else:
            number = float(int(token.replace("#", ""), 16) if "#" in token else token)
        step = {"!": number - self.value, "'": number, '"': self.step + number}[self.mode]
        self.value = number if self.mode == "!" else self.value + step
        self.step, self.change = step, step - self.step
        return self.value

    def rest(self, numbers: Stroke) -> Stroke:
        """Do `next` for many plain numbers."""
        if self.mode == '"':
            numbers = self.step + numbers.cumsum()
        return numbers if self.mode == "!" else self.value + numbers.cumsum()


def decode(text: str, columns: Sequence[int]) -> Stroke:
    """Return the chosen columns of each point, with NaN where a point has no value."""
    channels = [_Channel() for _ in columns]
    # Codes mostly come in the first three points. What follows the last one is decoded as a table.
    coded = _UP_TO_LAST_CODE.match(text)
    split = coded.end() if coded else 0
    table = _table(text[split:].strip().strip(","), max(columns) + 1)
    rows = []
    for point in (text if table is None else text[:split]).split(","):
        values = _VALUE.findall(point)
        if any(stray for _, _, stray in values):
            raise InkError(f"{point.strip()[:40]!r} is not a point")
        if values:
            rows.append(
                [
                    channel.next(*values[column][:2]) if column < len(values) else np.nan
                    for channel, column in zip(channels, columns, strict=True)
                ]
            )
    head = np.array(rows).reshape(-1, len(columns))
    if table is None:
        return head
    tail = np.array([channel.rest(table[:, c]) for channel, c in zip(channels, columns, strict=True)])
    return np.concatenate([head, tail.T])


def _table(text: str, least_width: int) -> Stroke | None:
    """Read points of plain numbers, if they all have the same number of values."""
    points = text.count(",") + 1
    try:
        values = np.array((text + ",").replace("-", " -").replace(",", " nan ").split(), dtype=np.float64)
        table = values.reshape(points, -1)
    except ValueError:
        return None
    return table if table.shape[1] > least_width and np.isnan(table[:, -1]).all() else None
