"""A diagram in a few lines for people."""

from fastsketch.cli import one_line
from fastsketch.diagram import Diagram


def summary(diagram: Diagram, title: str, with_problems: bool = True) -> str:
    diagram = diagram.read()
    places: dict[str | None, str] = {}
    if any(symbol.nets for symbol in diagram.symbols):
        from fastsketch.domains.circuits.schematic.captions import value_text

        rows = [(s.name or "", s.label, " ".join(s.nets), value_text(s)) for s in diagram.symbols]
        links = _counted(len({net for symbol in diagram.symbols for net in symbol.nets}), "net")
    else:
        numbers = {symbol.id: str(number) for number, symbol in enumerate(diagram.symbols, 1)}
        rows = [(numbers[s.id], s.label, s.text or "", "") for s in diagram.symbols]
        places = {id: f"{number}: " for id, number in numbers.items()}
        for connector in diagram.connectors:
            source, target = (
                numbers.get(end or "", "nothing") for end in (connector.source, connector.target)
            )
            link = f"{source} {('--', '->', '<->')[connector.heads]} {target}"
            rows.append(("", link, connector.text or "", ""))
            places[connector.id] = f"{link}: "
        rows += [("", "note", text.text, "") for text in diagram.text if text.text and not text.owner]
        links = _counted(len(diagram.connectors), "connector")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [f"{title}: {diagram.domain.name}, {_counted(len(diagram.symbols), 'symbol')}, {links}"]
    lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += [f"  ! {places.get(p.subject, '')}{p.message}" for p in diagram.problems if with_problems]
    return "".join(f"{one_line(line)}\n" for line in lines)


def _counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
