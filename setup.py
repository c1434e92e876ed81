"""Build the Cython kernels: `csrc/*.pyx` once, `csrc/simd/*.pyx` once for each instruction set."""

import os
import platform
import sys
from pathlib import Path

import numpy as np
from Cython.Build import cythonize
from setuptools import Extension, setup

MSVC = sys.platform == "win32"
FLAGS = ["/O2"] if MSVC else ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math"]
FLAGS += os.environ.get("FASTSKETCH_CFLAGS", "").split()  # unlike CFLAGS, these come last and so win
LEVELS: dict[str, list[str]] = {"portable": []}
if not MSVC and platform.machine() == "x86_64" and "arm64" not in os.environ.get("ARCHFLAGS", ""):
    LEVELS["avx2"] = ["-mavx2", "-mfma"]
    LEVELS["avx512"] = [*LEVELS["avx2"], "-mavx512f", "-mavx512dq", "-mavx512vl", "-mavx512bw"]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
}
GENERATED = Path("build/cython")


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    return Extension(
        f"fastsketch.kernels.{name}",
        [source.as_posix()],
        include_dirs=[np.get_include(), "csrc"],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
        extra_compile_args=FLAGS + flags,
    )


def at_level(source: Path, level: str) -> Extension:
    """Cython names a module after its file, so each level gets a file that includes the source."""
    name = f"_{source.stem}_{level}"
    wrapper = GENERATED / f"{name}.pyx"
    # Cython reads directives only at the top of the outermost file.
    directives = [line for line in source.read_text("utf-8").splitlines() if line.startswith("# cython:")]
    text = "\n".join([*directives, f'include "simd/{source.name}"\n'])
    if not wrapper.exists() or wrapper.read_text() != text:
        GENERATED.mkdir(parents=True, exist_ok=True)
        wrapper.write_text(text)
    return extension(name, wrapper, LEVELS[level])


def extensions(pattern: str = "*") -> list[Extension]:
    plain = [extension(f"_{s.stem}", s, []) for s in sorted(Path("csrc").glob(f"{pattern}.pyx"))]
    simd = [at_level(s, level) for s in sorted(Path("csrc/simd").glob(f"{pattern}.pyx")) for level in LEVELS]
    return cythonize(
        plain + simd, include_path=["csrc"], build_dir=str(GENERATED), compiler_directives=DIRECTIVES
    )


setup(
    # FASTSKETCH_BUILD=name rebuilds one kernel file while working on it.
    ext_modules=extensions(os.environ.get("FASTSKETCH_BUILD", "*")),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
