"""Fuzz every compiled module under AddressSanitizer and UBSan, then the file readers.

It needs Linux and gcc. The build goes in `build/sanitized/`, and is reused while the sources stand.
Options that are not listed here go to `python -m tests.fuzz.runner`: --case, --runs and --seed.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from fastsketch.kernels import dispatch

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "build" / "sanitized"
SANITIZE = "-fsanitize=address,undefined,float-cast-overflow"


def build():
    """Compile a copy of the sources, so that the modules in `src/` are never replaced."""
    for folder in ("csrc", "src/fastsketch"):
        skipped = shutil.ignore_patterns("*.so", "__pycache__")
        shutil.copytree(ROOT / folder, FOLDER / folder, ignore=skipped, dirs_exist_ok=True)
    for file in ("setup.py", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy2(ROOT / file, FOLDER)
    flags = f"{SANITIZE} -fno-sanitize-recover=all -fno-wrapv -fno-omit-frame-pointer -O0 -g1 -w"
    environment = os.environ | {"CC": "gcc", "FASTSKETCH_CFLAGS": flags, "LDFLAGS": SANITIZE}
    command = [sys.executable, "setup.py", "-q", "build_ext", "--inplace"]
    subprocess.run(command, cwd=FOLDER, env=environment, check=True, stdout=subprocess.DEVNULL)


def sanitized_environment(level):
    # The C++ library must load with the sanitizer, or an exception in another package would stop it.
    libraries = (
        subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so.6")
    )
    return os.environ | {
        "LD_PRELOAD": " ".join(libraries),
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",  # Python frees little at exit
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "PYTHONMALLOC": "malloc",
        "PYTHONPATH": str(FOLDER / "src"),
        "FASTSKETCH_SIMD": level,
    }


def fuzz(level, options):
    progress = FOLDER / "running.txt"
    command = [sys.executable, "-m", "tests.fuzz.runner", "--progress", progress, *options]
    status = subprocess.run(command, cwd=ROOT, env=sanitized_environment(level), check=False).returncode
    if progress.exists():
        print(f"To repeat the crash: python -m tests.fuzz --level {level} {progress.read_text()}")
        progress.unlink()
    return status


def main():
    levels = dispatch.levels("geometry")
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("--level", nargs="+", choices=levels, default=levels, help="the instruction sets")
    known, options = parser.parse_known_args()
    print(f"Building in {FOLDER.relative_to(ROOT)}/", flush=True)
    build()
    statuses = []
    for level in known.level:
        print(f"== {level}", flush=True)
        statuses.append(fuzz(level, options))
    if "--case" not in options:
        print("== readers", flush=True)
        readers = [sys.executable, "-m", "tests.formats.fuzz", "--runs", "300"]
        statuses.append(subprocess.run(readers, cwd=ROOT, check=False).returncode)
    return any(statuses)


if __name__ == "__main__":
    sys.exit(main())
