import re
import subprocess
from itertools import pairwise

import pytest
import sexpdata

from fastsketch import InkError
from fastsketch.domains.circuits.parts import KINDS
from tests.circuits.drawn import DOWN, LEFT, RIGHT, UP, amplifiers, circuit, formal
from tests.circuits.test_spice import NASTY
from tests.circuits.test_tidy import gates
from tests.circuits.tracing import random_circuit, traced, true_nets
from tests.needs import need_program

POINT = r"\((-?[\d.]+),(-?[\d.]+)\)"
CIRCUITS = [amplifiers(), *(random_circuit(seed, 10, 30) for seed in range(8))]


def points(text):
    return [(float(x), float(y)) for x, y in re.findall(POINT, text)]


@pytest.mark.parametrize("diagram", CIRCUITS)
def test_circuitikz_has_the_same_nets(diagram):
    pins, segments, labels = [], [], []
    for line in diagram.export("circuitikz").splitlines():
        if " to[" in line or re.search(r"\(P\d+\.", line):
            pins += points(line)
        elif "node[ground" in line:
            pins += points(line)
            labels.append(("0", pins[-1]))
        elif "ocirc" in line:
            labels.append((line.split(" node {")[1][:-2], points(line)[0]))
        elif " -- " in line:
            segments += pairwise(points(line))
    assert traced(pins, segments, labels) == true_nets(diagram)


def compiled(source, folder):
    (folder / "figure.tex").write_text(source)
    command = [
        need_program("pdflatex"),
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        "figure",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert "figure.pdf (1 page" in done.stdout, done.stdout[-1500:]
    return done.stdout


def test_every_symbol_and_any_label_compiles_and_the_anchors_meet_their_wires(tmp_path):
    variants = [(label, variant) for label, kind in KINDS.items() for variant in kind.variants or [None]]
    variants += [("op-amp", None)] * 3
    texts = [*NASTY, "#$%&_{}~^,=", "Rα=4.7μ", "Ünï 漢°∠", "x" * 150]
    parts = [
        (
            label,
            " ".join(f"x{i}_{pin}" for pin in range(len(KINDS[label].pins))),
            texts[i % len(texts)],
            (9 * (i % 6), 9 * (i // 6)),
            (RIGHT, DOWN, LEFT, UP)[i % 4],
            variant,
            i % 3 == 0,
        )
        for i, (label, variant) in enumerate(variants)
    ]
    diagram = formal(parts, {})
    source = diagram.export("circuitikz", style="iec")
    assert "\\input" not in source
    # TeX reports how far each anchor is from the end of its lead, which shows a wrong turn or flip.
    probe = r"\\path let \\p1=(\1), \\p2=\2 in \\pgfextra{\\typeout{GAP \\x1 \\y1 \\x2 \\y2}};"
    log = compiled(re.sub(r"\\draw \((P\d+\.\S+)\) \S\S (\S+);", probe, source), tmp_path)
    gaps = [list(map(float, re.findall(r"-?[\d.]+", line))) for line in re.findall(r"GAP (.*)", log)]
    assert len(gaps) == 3 * sum(len(KINDS[label].pins) == 3 for label, _ in variants)
    assert all(abs(x1 - x2) + abs(y1 - y2) < 24 for x1, y1, x2, y2 in gaps)


def test_taught_symbols_compile_as_paths(tmp_path):
    compiled(gates().export("circuitikz"), tmp_path)
    assert gates().export("circuitikz", document=False).startswith("\\begin{circuitikz}")


def children(node, name):
    return [item for item in node if isinstance(item, list) and item[0] == sexpdata.Symbol(name)]


def child(node, name):
    return children(node, name)[0][1:]


@pytest.mark.parametrize("diagram", [*CIRCUITS, gates()])
def test_kicad_has_the_same_nets(diagram):
    text = diagram.export("kicad")
    sheet = sexpdata.loads(text)
    library = {symbol[1]: symbol for symbol in child(sheet, "lib_symbols")}
    labels = [(label[1], child(label, "at")[:2]) for label in children(sheet, "label")]
    pins, references = [], []
    for symbol in children(sheet, "symbol"):
        definition, (x, y, angle) = library[child(symbol, "lib_id")[0]], child(symbol, "at")
        references.append(child(symbol, "property")[1])
        for pin in children(children(definition, "symbol")[0], "pin"):
            tip = complex(*child(pin, "at")[:2]) * 1j ** (angle // 90)
            pins.append((x + tip.real, y - tip.imag))
            if children(definition, "power"):
                labels.append((child(pin, "name")[0], pins[-1]))
    segments = [[xy[1:] for xy in child(wire, "pts")] for wire in children(sheet, "wire")]
    assert traced(pins, segments, labels) == true_nets(diagram)
    assert all(abs(mm / 1.27 - round(mm / 1.27)) < 1e-6 and mm > 0 for pin in pins for mm in pin)
    uuids = re.findall(r'\(uuid "(.*?)"', text)
    assert (len(set(uuids)), len(set(references))) == (len(uuids), len(references))


@pytest.mark.parametrize("text", [*NASTY, '") (wire', "${KIPRJMOD}", "a\\"])
def test_kicad_labels_stay_text(text):
    sheet = sexpdata.loads(circuit(f"resistor a b:{text}").export("kicad"))
    (symbol,) = children(sheet, "symbol")
    value = children(symbol, "property")[1][2]
    assert value == " ".join(text.split()).replace("{", "(").replace("}", ")")


@pytest.mark.parametrize("format", ["kicad", "circuitikz"])
def test_a_schematic_too_large_for_a_sheet_is_refused(format):
    with pytest.raises(InkError, match="a sheet holds 1,000"):
        random_circuit(1, 5, 1e6).export(format)
