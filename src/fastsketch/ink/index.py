"""Looking things up by the strokes that they are about."""

from collections.abc import Iterable
from typing import Generic, TypeVar

Key = TypeVar("Key")


class StrokeIndex(Generic[Key]):
    def __init__(self) -> None:
        self._strokes: dict[Key, set[int]] = {}
        self._keys: dict[int, set[Key]] = {}

    def put(self, key: Key, strokes: Iterable[int]) -> None:
        """File `key` under these strokes and no others."""
        for stroke in self._strokes.pop(key, ()):
            self._keys[stroke].remove(key)
            if not self._keys[stroke]:
                del self._keys[stroke]
        if filed := set(strokes):
            self._strokes[key] = filed
            for stroke in filed:
                self._keys.setdefault(stroke, set()).add(key)

    def on(self, strokes: Iterable[int]) -> set[Key]:
        if not self._keys:
            return set()
        return {key for stroke in strokes for key in self._keys.get(stroke, ())}
