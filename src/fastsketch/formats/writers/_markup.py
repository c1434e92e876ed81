"""Text, numbers and XML that are safe to put in any format."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import ArrayLike

_LINE_BREAK = re.compile("\r\n|[\r\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def plain(text: str | None) -> str:
    """Return text with one kind of line break and no other control character."""
    return _CONTROL.sub("", _LINE_BREAK.sub("\n", text or "").replace("\t", " "))


def number(value: float, digits: int = 2) -> str:
    return f"{round(value, digits) + 0.0:.{digits}f}".rstrip("0").rstrip(".")


def rounded(values: ArrayLike, digits: int = 2) -> Any:
    return (np.asarray(values).round(digits) + 0.0).tolist()


def child(parent: Element, tag: str, content: str | None = None, /, **attributes: Any) -> Element:
    """Add an element. In an attribute's name, `_` stands for `-`, and a last `_` is dropped."""
    element = SubElement(parent, tag)
    for name, value in attributes.items():
        if value is not None:
            text = number(value) if isinstance(value, float) else plain(str(value))
            element.set(name.rstrip("_").replace("_", "-"), text)
    if content is not None:
        element.text = plain(content)
    return element


def xml_text(root: Element) -> str:
    indent(root, " ")
    return tostring(root, encoding="unicode") + "\n"
