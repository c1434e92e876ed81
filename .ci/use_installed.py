"""Check that an installed fastsketch is whole: its data, its stubs and its app."""

import os
import re
import subprocess
import sys
import urllib.request
from importlib.metadata import files
from pathlib import Path

import fastsketch

installed = {file.as_posix(): file.locate() for file in files("fastsketch") or ()}
source = Path(__file__).parents[1] / "src"
wanted = [p for p in (source / "fastsketch").rglob("*") if p.is_file() and p.suffix not in (".so", ".pyc")]
missing = [name for path in wanted if (name := path.relative_to(source).as_posix()) not in installed]
assert not missing, f"not in the package: {missing}"
size = sum(Path(path).stat().st_size for name, path in installed.items() if not name.endswith(".pyc"))
assert size < 15e6, f"the package holds {size / 1e6:.1f} MB"
assert fastsketch.classify([[(0, 0), (90, 0), (90, 50), (0, 50), (0, 0)]], "shapes")[0].label == "rectangle"

command = [sys.executable, "-u", "-m", "fastsketch", "draw", "--no-browser", "--port", "0"]
home = {"HOME": str(Path.cwd()), "XDG_DATA_HOME": str(Path.cwd())}
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | home) as server:
    try:
        address = next(
            found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1\S+", line))
        )
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        assert b"fastsketch" in opener.open(address, timeout=20).read()
    finally:
        server.terminate()
print(f"The installed package is whole: {size / 1e6:.1f} MB.")
