"""Skip a test that lacks something from outside the project, except in CI, where that is a failure."""

import os
import shutil

import pytest

from training.corpus import SHARED


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need_program(name):
    need(shutil.which(name), f"the program {name}")
    return shutil.which(name)


def need_corpus():
    need((SHARED / "corpus").is_dir(), "the corpus (set FASTSKETCH_SHARED)")
    return SHARED
