"""A circuit as SPICE text. Names are generated and values are plain numbers, so no label is a command."""

import re
from collections.abc import Iterable, Iterator

from fastsketch.domains.circuits.analysis import Analysis
from fastsketch.domains.circuits.elements import Circuit, Element

OP_AMP_GAIN = 1e6
SHORT_OHMS = 1e-4
MODELS = {
    # With no resistance and capacitance of its own, a bridge of diodes leaves its far side floating.
    "D": "D(IS=1e-14 RS=1e-2 CJO=1e-11)",
    "NPN": "NPN(BF={gain})",
    "PNP": "PNP(BF={gain})",
    "NJF": "NJF(VTO=-2 BETA=1e-3)",
    "PJF": "PJF(VTO=-2 BETA=1e-3)",
    "NMOS": "NMOS(VTO=1 KP=2e-2)",
    "PMOS": "PMOS(VTO=-1 KP=2e-2)",
}
_TRANSISTOR_GAIN = 100.0


class Netlist:
    """The SPICE names of a circuit's nets and parts, and the text that uses them."""

    def __init__(self, circuit: Circuit, analysis: Analysis) -> None:
        self.circuit, self.analysis = circuit, analysis
        self._taken: set[str] = set()
        # A written name gets a prefix, since words such as `gnd` and `temper` mean something to ngspice.
        self.nodes = {
            net: self._unique(net if re.fullmatch(r"n[1-9][0-9]*", net) else f"n_{net.lower()}")
            for net in circuit.nets
            if net != circuit.reference
        } | {circuit.reference: "0"}
        self.parts = {
            e.subject: self._unique(_with_letter(_spice_letter(e), e.name)) for e in circuit.elements
        }
        sensed = {element.sensed_part for element in circuit.elements}
        self._meters = {
            e.name: self._unique(f"Vsense_{e.name}") for e in circuit.elements if e.name in sensed
        }

    def text(self, notes: Iterable[str] = ()) -> str:
        """Return the netlist, with each note as a comment."""
        renamed = [f"Node {node} is {net}." for net, node in self.nodes.items() if node != net]
        comments = [*notes, *self.analysis.notes, *filter(None, [self.analysis.fault]), *renamed]
        lines = [line for element in self.circuit.elements for line in self._lines(element)]
        models = sorted({line for line in lines if line.startswith(".")})
        lines = [line for line in lines if not line.startswith(".")]
        title = "Circuit read by fastsketch"
        return "\n".join([title, *map(_comment, comments), *lines, *models, *self._commands(), ".end", ""])

    def _unique(self, wanted: str) -> str:
        name = stem = re.sub(r"[^A-Za-z0-9_]", "_", wanted.replace("+", "p").replace("-", "m"))[:40]
        number = 1
        while name.lower() in self._taken:
            name = f"{stem}_{(number := number + 1)}"
        self._taken.add(name.lower())
        return name

    def _lines(self, element: Element) -> Iterator[str]:
        name, letter, said = self.parts[element.subject], element.letter, element.said
        nodes = [self.nodes[net] for net in element.nets]
        if meter := self._meters.get(element.name):
            yield f"{meter} {nodes[0]} x_{meter} DC 0"
            nodes[0] = f"x_{meter}"
        start = " ".join([name, *nodes])
        if letter == "S" and said.time is not None:
            before, after = int(element.is_short(at_start=True)), int(element.is_short())
            yield f"{start} x_{name} 0 model_switch"
            yield f"V_timer_{name} x_{name} 0 {self._change(said.time, before, after)}"
            yield f".model model_switch SW(VT=0.5 RON={SHORT_OHMS} ROFF=1e12)"
        elif element.is_short():
            yield f"{start} {SHORT_OHMS}"
        elif letter == "S":
            yield _comment(f"{element.name} is open between {nodes[0]} and {nodes[1]}.")
        elif letter in "RCL":
            yield f"{start} {element.value:.12g}"
        elif letter in "VI":
            yield f"{start} {self._waveform(element)}"
        elif letter in "EG" and element.sensed_part:
            yield f"{start} {self._meters[element.sensed_part]} {element.value:.12g}"
        elif letter in "EG":
            plus, minus = [self.nodes.get(net, "0") for net in element.sensed_nets] or ("0", "0")
            yield f"{start} {plus} {minus} {element.value:.12g}"
        elif letter == "U":
            yield f"{name} {nodes[2]} 0 {nodes[0]} {nodes[1]} {said.value or OP_AMP_GAIN:.12g}"
        elif element.model:
            own = letter == "Q" and said.value
            model = f"model_{name if own else element.model}".lower()
            yield f"{start} {nodes[2]} {model}" if letter == "M" else f"{start} {model}"
            yield f".model {model} {MODELS[element.model].format(gain=f'{own or _TRANSISTOR_GAIN:.12g}')}"

    def _change(self, time: float, before: float, after: float) -> str:
        """A source that jumps at `time`. The operating point takes its final value."""
        edge = self.analysis.step / 1000 or max(time * 1e-6, 1e-9)
        return f"DC {after:.12g} PWL({time:.12g} {before:.12g} {time + edge:.15g} {after:.12g})"

    def _waveform(self, element: Element) -> str:
        said, level = element.said, element.value
        if said.wave == "sine":
            text = f"DC 0 SIN(0 {level:.12g} {element.hertz:.12g} 0 0 {said.phase:.12g})"
        else:
            text = self._change(0, 0, level) if said.wave == "step" else f"DC {level:.12g}"
        swept = {subject: rest for subject, *rest in self.analysis.inputs}.get(element.subject)
        return f"{text} AC {swept[0]:.12g} {swept[1]:.12g}" if swept else text

    def _commands(self) -> Iterator[str]:
        analysis = self.analysis
        shown = [node for node in self.nodes.values() if node != "0"][:8]
        if analysis.kind == "op":
            yield ".op"
        elif analysis.kind == "transient":
            # The default method rings after each sudden turn-off.
            yield from [".options method=gear"] if self.circuit.having("DQJMS") else []
            yield f".tran {analysis.step:.12g} {analysis.stop:.12g}{' uic' * analysis.from_rest}"
            yield " ".join([".print tran", *(f"v({node})" for node in shown)])
        else:
            yield from [] if analysis.needs_bias else [".options noopac"]
            yield f".ac dec 100 {analysis.band[0]:.12g} {analysis.band[1]:.12g}"
            yield " ".join([".print ac", *(f"vm({node})" for node in shown)])


def _spice_letter(element: Element) -> str:
    if element.letter == "S" and element.said.time is None:
        return "R"
    return {"E": "H", "G": "F"}[element.letter] if element.sensed_part else element.letter.replace("U", "E")


def _with_letter(letter: str, name: str) -> str:
    return name if name[:1].upper() == letter and name.isascii() and name.isalnum() else f"{letter}_{name}"


def _comment(text: str) -> str:
    # `*#` would be run as a command, and a trailing `\\` would continue the line.
    return "* " + "".join(letter if letter.isprintable() and letter != "\\" else " " for letter in text)
