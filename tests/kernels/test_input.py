import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from fastsketch import InkError, kernels
from tests.kernels.shapes import SQUARE, arc

CALLS = {
    "fit_line": lambda k, xy: k.fit_line(xy).rms,
    "fit_arc": lambda k, xy: k.fit_arc(xy).rms,
    "oriented_box": lambda k, xy: k.oriented_box(xy).area,
    "chamfer from": lambda k, xy: k.chamfer(xy, SQUARE),
    "chamfer to": lambda k, xy: k.chamfer(SQUARE, xy),
    "match from": lambda k, xy: k.match_shapes(xy, SQUARE).cost,
    "match to": lambda k, xy: k.match_shapes(SQUARE, xy).cost,
    "segment_points": lambda k, xy: k.segment_points(xy).tolist(),
    "sweep_candidates": lambda k, xy: k.sweep_candidates(xy, [0, 5, 19]).density.tolist(),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_bad_number_is_named_wherever_it_is(geometry, call):
    for value, cause in ((np.nan, "is NaN or infinite"), (-np.inf, "is NaN or inf"), (1e200, "is beyond")):
        for point in range(19):
            xy = arc(19)
            xy[point, point % 2] = value
            with pytest.raises(InkError, match=f"point {point} {cause}"):
                CALLS[call](geometry, xy)


def test_a_bad_time_is_named(geometry):
    with pytest.raises(InkError, match="xyt, point 1 is NaN"):
        geometry.segment_points([[0, 0, 0], [1, 1, np.nan]])


@pytest.mark.parametrize("call", CALLS)
def test_what_is_not_a_table_of_points_is_refused(call):
    for bad in (
        None,
        "ink",
        3,
        [1, 2],
        [[1, 2], [3]],
        np.ones((19, 4)),
        np.ones((19, 1)),
        np.ones((19, 2, 2)),
    ):
        with pytest.raises(InkError, match=r"has shape|not a table of numbers"):
            CALLS[call](kernels, bad)


@pytest.mark.parametrize("call", list(CALLS)[:-2])
def test_a_fit_needs_a_point(call):
    for empty in ([], np.empty((0, 2))):
        with pytest.raises(InkError, match="has no points"):
            CALLS[call](kernels, empty)


@pytest.mark.parametrize("call", CALLS)
def test_every_layout_and_type_gives_the_same_answer(call):
    xy = np.round(arc(19, 200, 40))
    unaligned = np.frombuffer(b"\0" + xy.tobytes(), offset=1).reshape(-1, 2)
    layouts = [
        xy.tolist(),
        np.asfortranarray(xy),
        np.hstack([xy, xy])[:, :2],
        xy[::-1].copy()[::-1],
        unaligned,
    ]
    for same in layouts + [xy.astype(kind) for kind in (">f8", "f4", "i2")]:
        assert CALLS[call](kernels, same) == CALLS[call](kernels, xy)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kernels.sweep_candidates(SQUARE, [0, 6]), "offset 6 is outside 0 to 5"),
        (lambda: kernels.sweep_candidates(SQUARE, [-1, 2]), "offset -1 is outside"),
        (lambda: kernels.sweep_candidates(SQUARE, [0, 3, 2]), "must rise, but 2 follows 3"),
        (lambda: kernels.sweep_candidates(SQUARE, [0, 3, 3]), "at offset 3 has no points"),
        (lambda: kernels.sweep_candidates(SQUARE, [0, 2.5]), "whole numbers"),
        (lambda: kernels.sweep_candidates(SQUARE, [0, 5], 1), "max_segments must be .* from 2 to 64"),
        (lambda: kernels.sweep_candidates(SQUARE, [0, 5], drop=20), "drop must be .* at most 1,"),
        (lambda: kernels.segment_points(SQUARE, np.nan), "pixel must be a number above 0"),
        (lambda: kernels.match_shapes(SQUARE, SQUARE, "cheap"), "skip_cost must be a number"),
        (lambda: kernels.match_shapes(np.zeros((2001, 2)), SQUARE), "2,001 points; the limit is 2,000"),
        (lambda: kernels.chamfer(SQUARE, np.zeros((250_001, 2))), "the limit is 250,000"),
        (lambda: kernels.fit_line_batch(SQUARE, [0, 5], threads=0), "threads must be"),
        (lambda: kernels.chamfer_batch(SQUARE, [0, 5], SQUARE, [0, 2, 5]), "a has 1 items but b has 2"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(InkError, match=message):
        call()


def test_results_survive_pickling():
    box = pickle.loads(pickle.dumps(kernels.oriented_box(SQUARE * [2, 1])))
    assert (box.size.tolist(), box.area) == ([2, 1], 2)


def in_new_process(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    ).stdout


def test_importing_the_package_loads_no_kernel():
    code = (
        "import sys, fastsketch.kernels; print([m for m in sys.modules if m.startswith(('numpy', 'fast'))])"
    )
    assert in_new_process(code).strip() == "['fastsketch', 'fastsketch.kernels']"


def test_the_portable_build_can_be_chosen_and_needs_only_numpy():
    code = "import sys; from fastsketch.kernels import *; print(fit_line.__module__, 'scipy' in sys.modules)"
    assert in_new_process(code, FASTSKETCH_SIMD="portable").split() == [
        "fastsketch.kernels._geometry_portable",
        "False",
    ]
