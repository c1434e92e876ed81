"""The style of SVG elements, from attributes, style sheets and inheritance."""

import re
from xml.etree.ElementTree import Element

from fastsketch.errors import InkError

Style = dict[str, str]

_INHERITED = ("stroke", "stroke-width", "stroke-opacity", "fill", "fill-opacity", "visibility", "color")
_PROPERTIES = frozenset((*_INHERITED, "display", "opacity"))
_MAX_RULES, _MAX_TRIALS = 10_000, 500_000
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_SELECTOR = re.compile(r"[-\w.#*\s>]+")
_NAME = re.compile(r"[.#]?[-\w]+")


class StyleSheet:
    """The rules whose selectors are made of tags, classes and ids, perhaps nested."""

    def __init__(self, root: Element) -> None:
        self._rules: dict[str, list[tuple[tuple[int, ...], list[set[str]], Style]]] = {}
        self._trials = 0
        text = _COMMENT.sub("", " ".join(sheet.text or "" for sheet in root.iter("style")))
        if text.count("}") + text.count(",") > _MAX_RULES:
            raise InkError(f"the style sheet has more than {_MAX_RULES:,} rules, which is the limit")
        for order, rule in enumerate(text.split("}")):
            selectors, _, body = rule.partition("{")
            style = _declarations(body)
            for selector in filter(_SELECTOR.fullmatch, selectors.split(",") if style else ()):
                steps = [set(_NAME.findall(step)) for step in selector.replace(">", " ").split()]
                rank = (selector.count("#"), selector.count("."), sum(map(len, steps)), order)
                if steps:
                    self._rules.setdefault(min(steps[-1], default="*"), []).append((rank, steps, style))

    def style(self, lineage: list[Element], inherited: Style) -> Style:
        """Return the style of the last of `lineage`, which starts at the root."""
        element = lineage[-1]
        own = {name: value.strip() for name, value in element.attrib.items() if name in _PROPERTIES}
        if self._rules:
            rules = [rule for name in (*_names(element), "*") for rule in self._rules.get(name, ())]
            self._trials += len(rules)
            if self._trials > _MAX_TRIALS:
                raise InkError(f"style rules are tried more than {_MAX_TRIALS:,} times, which is the limit")
            for _, steps, style in sorted(rules, key=lambda rule: rule[0]):
                if _matches(steps, lineage):
                    own |= style
        own |= _declarations(element.get("style", ""))
        passed_on = {name: inherited[name] for name in _INHERITED if name in inherited}
        return passed_on | {name: value for name, value in own.items() if value != "inherit"}


def _declarations(text: str) -> Style:
    pairs = (declaration.partition(":") for declaration in text.lower().split(";"))
    style = {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}
    return {name: value for name, value in style.items() if name in _PROPERTIES}


def _names(element: Element) -> set[str]:
    return {element.tag, f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())}


def _matches(steps: list[set[str]], lineage: list[Element]) -> bool:
    ancestors = map(_names, lineage[:-1])
    return steps[-1] <= _names(lineage[-1]) and all(any(step <= a for a in ancestors) for step in steps[:-1])
