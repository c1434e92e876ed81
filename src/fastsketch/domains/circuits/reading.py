"""The page-wide pass over a circuit: handwriting, typed text, names, and then its problems."""

from collections.abc import Iterator
from dataclasses import replace

from fastsketch.diagram import Diagram, Problem, Symbol, Wire
from fastsketch.domains.circuits.names import name_nets, name_parts
from fastsketch.domains.circuits.problems import PROBLEM_KINDS, find_problems
from fastsketch.domains.circuits.values import Value, parse_value
from fastsketch.errors import InkError

_NO_NUMBERS = ("nan", "inf", "none", "true", "false")
"""What a program's missing value prints as. It would otherwise pass for a part's new name."""


def read(diagram: Diagram) -> Diagram:
    """Return the circuit with its values bound, its nets and parts named, and its problems listed.

    Reading the result again, with more typed text, keeps every name that the new text leaves alone.
    """
    if any(text.text is None for text in diagram.text):
        from fastsketch.domains.circuits.handwriting import read_labels

        diagram = read_labels(diagram)
    found_before = (*PROBLEM_KINDS, "bad-value")
    diagram = replace(diagram, doubts=tuple(d for d in diagram.doubts if d.kind not in found_before))
    diagram = name_parts(name_nets(_with_typed_text(diagram) if diagram.typed else diagram))
    return replace(
        diagram, doubts=tuple(dict.fromkeys((*_naming_their_parts(diagram), *find_problems(diagram))))
    )


def _naming_their_parts(diagram: Diagram) -> Iterator[Problem]:
    """Doubts arise before parts have names. Someone with no picture needs the name to act on them."""
    names = {symbol.id: symbol.name for symbol in diagram.symbols} | {w.id: w.net for w in diagram.wires}
    for doubt in diagram.doubts:
        name = names.get(doubt.subject or "")
        is_named = doubt.kind == "clashing-name" or doubt.message.partition(" ")[0].endswith(":")
        yield replace(doubt, message=f"{name}: {doubt.message}") if name and not is_named else doubt


def _with_typed_text(diagram: Diagram) -> Diagram:
    typed = diagram.typed
    texts = tuple(
        replace(text, text=typed[text.id], score=1.0, alternatives=()) if text.id in typed else text
        for text in diagram.text
    )
    owners: dict[str | None, Symbol | Wire] = {item.id: item for item in diagram.symbols}
    owners |= {item.id: item for item in diagram.wires}
    settled = {text.id for text in texts if text.id in typed}
    refused: dict[str | None, Problem] = {}
    # What is typed on a part outranks a corrected reading of the writing beside it.
    for id, text in (*((text.owner, typed[text.id]) for text in texts if text.id in typed), *typed.items()):
        if (owner := owners.get(id)) is None:
            continue
        refused.pop(id, None)
        try:
            owners[id], is_settled = _typed_on(owner, text)
        except InkError as error:
            message = str(error)
            refused[id] = Problem("bad-value", f"{message[0].upper()}{message[1:]}.", owner.ink, id)
            owners[id] = replace(owner, value=None, text=text) if isinstance(owner, Symbol) else owner
            is_settled = True
        if is_settled:
            settled.add(owner.id)
    doubts = [d for d in diagram.doubts if d.kind != "doubtful-value" or d.subject not in settled]
    symbols = tuple(owner for owner in owners.values() if isinstance(owner, Symbol))
    return replace(diagram, symbols=symbols, text=texts, doubts=(*doubts, *refused.values()))


def _typed_on(owner: Symbol | Wire, text: str) -> tuple[Symbol | Wire, bool]:
    """Return the owner with the text applied, and whether that leaves no doubt about its value."""
    if isinstance(owner, Wire):
        if text.strip():
            parse_value(text, "voltage-source")
        return owner, True
    if not text.strip():
        return replace(owner, name=None, value=None, text=None), True
    if text.strip().lower() in _NO_NUMBERS:
        raise InkError(f"cannot read {text!r}: it is not a number")
    said = parse_value(text, owner.label)
    owner = replace(owner, name=said.name or owner.name)
    if said == Value(said.name):
        return owner, False
    if said.value is None:
        return replace(owner, text=text), owner.value is None
    return replace(owner, value=said.value, text=text), True
