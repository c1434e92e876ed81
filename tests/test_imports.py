import subprocess
import sys

import pytest


@pytest.mark.parametrize("domain", ["circuits", "flowcharts", "shapes"])
def test_a_first_stroke_needs_numpy_alone(domain):
    program = f"""
import sys
before = set(sys.modules)
import fastsketch
fastsketch.Sketch({domain!r}).add_stroke([(0, 0), (90, 0), (90, 50), (0, 50), (0, 0)])
print(*{{name.split(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)
"""
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert {name for name in loaded.split() if "cython" not in name and name[0] != "_"} == {
        "fastsketch",
        "numpy",
    }
