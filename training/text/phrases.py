"""Text to compose: words, pseudo-code, and the values and names of circuits.

In a phrase, `\\s(...)` is a subscript, `\\p(...)` a power, `\\f(a|b)` a stacked fraction, `\\d(a|b)` a
slanted one, and `\\w()` any real word.
"""

from itertools import accumulate
from random import Random
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from fastsketch.text.alphabet import ALPHABET
from training.text.word_list import english_words

UNITS = {
    "Ω": ["", "", "k", "k", "K", "M"],
    "F": ["", "μ", "μ", "u", "n", "p", "m"],
    "H": ["", "m", "m", "μ"],
    "V": ["", "", "", "m"],
    "v": [""],
    "A": ["", "", "m", "m", "μ"],
}
SUBSCRIPTS = [*"112233456", *"oLCRsSfabxEBD0", "in", "out", "eq", "th", "cc", "CC", "DD", "oc", "sc", "12"]
COMPARISONS = ["<", ">", "=", "==", "<=", ">=", "!=", "≤", "≥", "≠"]


class Phrases:
    def __init__(self, random: Random) -> None:
        self.random = random
        counts = {word: count for word, count in english_words().items() if len(word) < 11}
        self.words = list(counts)
        self.weights = list(accumulate(count**0.55 for count in counts.values()))

    def any(self) -> str:
        kinds = [self.prose, self.code, self.value, self.name, self.jumble]
        return self.random.choices(kinds, [30, 22, 27, 11, 10])[0]()

    def word(self) -> str:
        word = self.random.choices(self.words, cum_weights=self.weights)[0]
        return self.random.choices([word, word.capitalize(), word.upper()], [70, 20, 10])[0]

    def any_word(self) -> str:
        return self.word() if self.random.random() < 0.6 else "\\w()"

    def prose(self) -> str:
        pick = self.random.choice
        tail = pick(
            [""] * 40 + [*"??.,!:;", f" {self.variable()}", f" {self.number()}", f" {self.variable()}"] * 2
        )
        text = pick([self.word] * 3 + [lambda: f"{self.any_word()} {self.any_word()}"])()
        text = pick([text, self.any_word()]) + tail if tail else text
        return pick(["{}"] * 60 + ['"{}"', "'{}'", "({})", "{{{}}}"]).format(text)

    def variable(self) -> str:
        return self.random.choice(self.random.choice([ascii_letters, "ijknxyabcN"]))

    def number(self) -> str:
        random = self.random
        whole = random.choice(digits[1:]) + random.choice(
            ["", "", "", "", "0", "00", *random.choices(digits, k=3)]
        )
        return random.choice([whole] * 12 + ["0", str(random.randrange(1000))])

    def term(self) -> str:
        pick, v = self.random.choice, self.variable
        kind = self.random.randrange(22)
        if kind < 14:
            return v() if kind < 8 else self.number()
        if kind < 16:
            return self.any_word()
        inner = pick([v(), v(), self.number(), v() + pick("+-,") + pick([v(), self.number()])])
        forms = [
            f"{v()}[{inner}]",
            f"{v()}({inner})",
            f"({inner})",
            f"{v()}[{v()}]",
            f"{v()}\\p({pick('223n')})",
            f"{self.any_word()}_{pick([v(), self.word()])}",
            f"{self.any_word()}({v()})",
            pick("Δπ"),
            f"√{v()}",
            f"{v()}^{pick(digits)}",
            f"{self.number()}.{self.number()}",
            f"\\f({inner}|{pick([v(), self.number()])})",
        ]
        return pick(forms)

    def code(self) -> str:
        pick, term = self.random.choice, self.term
        operator = pick([*"+++---**//%,", "&&", "||"])
        kind = self.random.randrange(10)
        if kind < 4:
            return term() + pick(COMPARISONS) + term() + pick(["", "", "?"])
        if kind < 8:
            assign = pick(["="] * 10 + [":=", "←", "+=", "-="])
            return term() + assign + term() + pick(["", operator + term()]) + pick([""] * 9 + [";"])
        return term() + pick([operator + term()] * 4 + ["++", "--"])

    def value(self) -> str:
        pick, number = self.random.choice, self.number
        unit = pick("ΩΩΩΩΩFFHHVVVvAA")
        prefix = pick(UNITS[unit])
        decimal = (
            pick([number(), pick(digits), pick(digits), ""]) + pick(".....,") + pick([number(), pick(digits)])
        )
        over = pick(["1", "1", number()]), pick([number(), pick(digits[2:]), f"1{pick(digits)}"])
        forms = [number(), decimal, *(form.format(*over) for form in ("{}/{}", "\\f({}|{})", "\\d({}|{})"))]
        amount = self.random.choices(forms, [53, 25, 4, 12, 6])[0]
        text = amount + pick([""] * 7 + [" "]) + prefix + pick([unit] * 5 + [""])
        if self.random.random() < 0.03:
            text = pick(digits[1:]) + pick("kKMRnμ") + pick(digits[1:])
        if unit in "VA":
            text = pick([""] * 6 + ["-", "+"]) + text
        letter = {"Ω": "R", "F": "C", "H": "L", "A": pick("Ii")}.get(unit, unit)
        return pick([""] * 6 + [f"{self.name(letter)}="]) + text

    def name(self, letter: str = "") -> str:
        pick = self.random.choice
        subscript = pick(SUBSCRIPTS)
        name = (letter or pick("RRRRCCLLVVVvviiiIZDQ")) + pick(["", subscript, *[f"\\s({subscript})"] * 3])
        if letter:
            return name
        wave = pick(["sin", "cos"]) + pick(["wt", f"{self.number()}t", f"({self.number()}t)"])
        return pick(
            [name] * 10 + [self.number() + name, f"{name}(t)", self.number() + wave, pick("abcdABCD+-")]
        )

    def jumble(self) -> str:
        characters = self.random.choice([ALPHABET.replace(" ", ""), ascii_lowercase, ascii_uppercase, digits])
        return "".join(self.random.choices(characters, k=self.random.choice([1, 1, 2, 3, 4, 5])))
