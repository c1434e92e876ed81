"""The corpus of real ink. It is not part of the project: FASTSKETCH_SHARED names the folder that holds it."""

import gzip
import importlib.util
import json
import os
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from fastsketch.ink.strokes import Stroke

Json = dict[str, Any]
SHARED = Path(os.environ.get("FASTSKETCH_SHARED", Path(__file__).parents[2] / "shared"))


def load(name: str, split: str) -> list[Json]:
    with gzip.open(SHARED / "corpus" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [sketch for sketch in map(json.loads, lines) if sketch["split"] == split]


def strokes_of(sketch: Json) -> list[Stroke]:
    return [np.column_stack([s[k] for k in "xyt" if k in s]).astype(float) for s in sketch["strokes"]]


@cache
def scorer() -> ModuleType:
    """Import `score.py`, the judge of accuracy that comes with the corpus."""
    spec = importlib.util.spec_from_file_location("score", SHARED / "score.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


FOLDS = 3


def fold_of(sketch: Json) -> int:
    """Return the cross-validation fold of a training sketch. All of one writer's sketches share one."""
    return _writers(sketch["id"].split("/")[0]).index(sketch["writer"]) % FOLDS


@cache
def _writers(name: str) -> list[str]:
    return sorted({sketch["writer"] for sketch in load(name, "train")})
