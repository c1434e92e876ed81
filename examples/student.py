"""From a Xournal++ page to a plotted simulation (rc.png) and a CircuiTikZ figure (rc.tex)."""

from pathlib import Path

import fastsketch

page = fastsketch.read_ink(Path(__file__).with_name("rc.xopp"))[0]
circuit = fastsketch.interpret(page, "circuits")

# Typed values outrank handwritten ones, and settle any doubt about them.
circuit = circuit.with_values(V1="5V", R1="1k", C1="1uF")
for problem in circuit.problems:
    print(problem.message)

result = fastsketch.simulate(circuit)
print(result)
result.plot("rc.png")
circuit.save("rc.tex")
