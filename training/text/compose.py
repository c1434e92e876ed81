"""Writing a phrase with single characters, printed or joined, in a hand made up for the line."""

import re
from random import Random

import numpy as np

from fastsketch.ink.strokes import Stroke
from training.text.glyphs import Glyph, GlyphBank
from training.text.samples import Sample

TOKEN = re.compile(r"\\([spfdw])\(([^)]*)\)|(.)")
SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "←": "<-"}
OPERATORS = "+-*=<>≤≥≠←"
# Sized by the longer side: its range, and the height of the middle. A capital is 1 tall; y is up.
MARKS = {
    ".": (0.02, 0.18, 0.05), ",": (0.15, 0.4, -0.05), "-": (0.3, 0.7, 0.42), "_": (0.4, 0.9, -0.08),
    "=": (0.4, 0.8, 0.42), "+": (0.45, 0.9, 0.42), "*": (0.4, 0.8, 0.55), "^": (0.3, 0.5, 0.85),
    "'": (0.2, 0.35, 0.95), '"': (0.25, 0.4, 0.95), "<": (0.5, 1.0, 0.42), ">": (0.5, 1.0, 0.42),
    "≤": (0.7, 1.1, 0.42), "≥": (0.7, 1.1, 0.42), "≠": (0.7, 1.1, 0.42), "←": (0.8, 1.5, 0.42),
    ":": (0.35, 0.6, 0.33), ";": (0.55, 0.85, 0.18),
}  # fmt: skip
_ALONG = np.linspace(0, 1, 8)[1:-1, None]
BEZIER = np.hstack(
    [(1 - _ALONG) ** 3, 3 * _ALONG * (1 - _ALONG) ** 2, 3 * _ALONG**2 * (1 - _ALONG), _ALONG**3]
)


class Line:
    """A line that is being written."""

    def __init__(self, bank: GlyphBank, random: Random, joins: float) -> None:
        self.bank, self.random, self.joins = bank, random, joins
        self.writer = random.choice(bank.writers)
        self.x_height = random.uniform(0.4, 0.75)
        self.descent = random.uniform(0.3, 0.7)
        self.gap = random.uniform(0.0, 0.14) if joins else random.uniform(0.03, 0.35)
        self.operator_gap = random.uniform(0, 0.5)
        self.strokes: list[Stroke] = []
        self.late: list[Stroke] = []
        self.x = 0.0
        self.can_join = False

    def band(self, character: str, glyph: Glyph) -> tuple[float, float]:
        """Return the heights of a character's bottom and top."""
        small, uniform = self.x_height, self.random.uniform
        if character in "ij":
            dotted = small + 0.3 * (len(glyph.strokes) > 1)
            return (-self.descent if character == "j" else 0), dotted
        if character in "acemnorsuvwxzπ":
            return 0, small
        if character in "gpqyμ":
            return -self.descent * (uniform(0, 1) if character == "μ" else 1), small
        if character in "()[]{}|/√":
            return uniform(-0.3, 0), uniform(1, 1.25)
        if character == "f":
            return -self.descent * self.random.randrange(2), 1
        return 0, uniform(0.5, 1.1) if character == "Ω" else 0.9 if character == "t" else 1

    def put(self, character: str, size: float = 1, rise: float = 0) -> None:
        random = self.random
        if character == " ":
            self.x += self.gap * 0.7 + random.uniform(0.35, 1.1)
            self.can_join = False
            return
        glyph = self.bank.pick(character, self.writer, random)
        size *= random.lognormvariate(0, 0.09)
        if character in MARKS:
            least, most, middle = MARKS[character]
            scale = random.uniform(least, most) * size
        else:
            bottom, top = self.band(character, glyph)
            scale, middle = (top - bottom) * size / max(glyph.height, 0.42), (top + bottom) / 2
        top = (middle + random.gauss(0, 0.04)) * size + rise + glyph.height * scale / 2
        margin = self.operator_gap * size * (character in OPERATORS)
        stretch = scale * random.lognormvariate(-0.05, 0.12)
        # Bars and tails reach over their neighbours.
        overhang = random.uniform(0, 0.3) * glyph.width * stretch * (character in "tfjT")
        self.x -= overhang
        corner, factors = np.array((self.x + margin, -top)), np.array((stretch, scale))
        self.add([stroke * factors + corner for stroke in glyph.strokes], character)
        self.x += glyph.width * stretch + 2 * margin - overhang + size * self.gap * random.uniform(0.2, 1.7)

    def put_word(self) -> str:
        """Write a real word, and return its transcript."""
        word = self.random.choice(self.bank.words)
        points = np.concatenate(word.lines[0])
        scale = self.random.uniform(0.22, 0.34) / points[:, 1].std()
        origin = np.array((points[:, 0].min() - self.x / scale, points[:, 1].mean() + 0.35 / scale))
        self.strokes += [(stroke - origin) * scale for stroke in word.lines[0]]
        self.x += np.ptp(points[:, 0]) * scale + self.gap
        self.can_join = False
        return word.text

    def put_slanted_fraction(self, over: str, under: str) -> None:
        size, uniform = self.random.uniform(0.45, 0.9), self.random.uniform
        for text, scale, rise in ((over, size, 1.1 - size), ("/", 1, 0), (under, size, -uniform(0, 0.3))):
            for character in text:
                self.put(character, scale, rise)
            self.x -= uniform(0, 0.45) * (rise >= 0)

    def add(self, strokes: list[Stroke], character: str) -> None:
        is_small_letter = "a" <= character <= "z"
        joins = self.random.random() < (self.joins if is_small_letter else 0.02)
        if self.joins and character in "ijt" and len(strokes) == 2:
            strokes.sort(key=lambda stroke: stroke[:, 1].min() - stroke[:, 1].max())
            self.late.append(strokes.pop())
        if joins and self.can_join and len(strokes[0]) > 3 and len(self.strokes[-1]) > 3:
            strokes[0] = self.ligature(self.strokes.pop(), strokes[0])
        else:
            self.strokes, self.late = self.strokes + self.late[:-1], self.late[-1:]
        self.strokes += strokes
        self.can_join = character.isalnum()

    def ligature(self, before: Stroke, after: Stroke) -> Stroke:
        """Join two strokes by a curve that leaves as the first ends and swings up into the second."""
        start, end = before[-2], after[1]
        heading = start - before[-4]
        reach = 0.35 * float(np.hypot(*(end - start)))
        leave = start + heading * (reach / (np.hypot(*heading) + 1e-6)) + (0.3 * reach, 0)
        arrive = end + np.array((-0.6, self.random.uniform(-0.3, 1.2))) * reach
        return np.concatenate([before[:-1], BEZIER @ np.array((start, leave, arrive, end)), after[1:]])

    def put_fraction(self, over: str, under: str) -> None:
        random, left, size = self.random, self.x, self.random.uniform(0.6, 1)
        parts, widths = [], []
        before = self.strokes + self.late
        for text, rise in (
            (over, 0.45 + random.uniform(0.08, 0.35)),
            (under, 0.45 - size - random.uniform(0.08, 0.3)),
        ):
            self.strokes, self.late, self.x, self.can_join = [], [], left, False
            for character in text:
                self.put(character, size, rise)
            parts.append(self.strokes + self.late)
            widths.append(self.x - left)
        width = max(*widths, 0.4) + random.uniform(0, 0.4)
        top, bottom = (
            [s + np.array(((width - w) / 2, 0)) for s in p] for p, w in zip(parts, widths, strict=True)
        )
        bar = np.linspace((left, -0.45), (left + width, random.gauss(-0.47, 0.04)), 4)
        above = [*top, bar] if random.random() < 0.9 else [bar, *top]
        self.strokes, self.late = [*before, *above, *bottom], []
        self.x, self.can_join = left + width + self.gap, False


def compose(phrase: str, bank: GlyphBank, random: Random) -> Sample:
    is_wordy = re.search("[a-z]{3}", phrase)
    line = Line(bank, random, random.choice([0, 0, 0.4, 0.8, 1]) if is_wordy else 0)
    text = ""
    for kind, inner, character in TOKEN.findall(phrase):
        if kind == "w":
            text += line.put_word()
        elif kind in ("f", "d"):
            over, under = inner.split("|")
            (line.put_fraction if kind == "f" else line.put_slanted_fraction)(over, under)
            text += f"{over}/{under}" if over.isalnum() else f"({over})/{under}"
        elif kind:
            size = random.uniform(0.45, 0.9)
            rise = random.uniform(0.45, 0.8) if kind == "p" else -random.uniform(0.1, 0.75) * size
            for small in inner:
                line.put(small, size, rise)
            text += "^" * (kind == "p") + inner
        else:
            line.put(character)
            text += SPELLINGS.get(character, character)
    return Sample([line.strokes + line.late], text, cased="\\w" not in phrase)
