import sys
import threading

import numpy as np
import pytest

from fastsketch import InkError, kernels
from tests.kernels.shapes import KINDS

rng = np.random.default_rng(0)
STROKES = [make(rng, n) for make in KINDS.values() for n in (1, 7, 90)]
threads = pytest.mark.parametrize("threads", [1, 3, 50])


def assert_same(rows, singles):
    for field, values in rows._asdict().items():
        np.testing.assert_array_equal(values, [getattr(single, field) for single in singles])


@threads
@pytest.mark.parametrize("name", ["fit_line", "fit_arc", "oriented_box"])
def test_fits_equal_the_single_calls(name, threads):
    rows = getattr(kernels, f"{name}_batch")(*kernels.ragged(STROKES), threads=threads)
    assert_same(rows, [getattr(kernels, name)(xy) for xy in STROKES])


@threads
def test_cuts_equal_the_single_calls(threads):
    strokes = [[], *(np.column_stack([xy, rng.random(len(xy)).cumsum()]) for xy in STROKES), []]
    cuts, offsets = kernels.segment_points_batch(*kernels.ragged(strokes), threads=threads)
    expected = [kernels.segment_points(xyt).tolist() for xyt in strokes]
    assert [part.tolist() for part in np.split(cuts, offsets[1:-1])] == expected


@threads
def test_pairs_equal_the_single_calls(threads):
    both = *kernels.ragged(STROKES), *kernels.ragged(STROKES[::-1])
    pairs = list(zip(STROKES, STROKES[::-1], strict=True))
    assert kernels.chamfer_batch(*both, threads=threads).tolist() == [kernels.chamfer(*p) for p in pairs]
    costs = [match.cost for match in kernels.match_shapes_batch(*both, 0.5, threads=threads)]
    assert costs == [kernels.match_shapes(a, b, 0.5).cost for a, b in pairs]


@threads
def test_sweeps_equal_the_single_calls(threads):
    sweeps = kernels.sweep_candidates_batch(*kernels.ragged(STROKES), [0, 12, 12, 30], 5, threads=threads)
    for sweep, segments in zip(sweeps, (STROKES[:12], [], STROKES[12:]), strict=True):
        np.testing.assert_equal(sweep, kernels.sweep_candidates(*kernels.ragged(segments), 5))


@threads
def test_no_items_give_no_rows(threads):
    nothing = kernels.ragged([])
    assert kernels.oriented_box_batch(*nothing, threads=threads).size.shape == (0, 2)
    assert kernels.chamfer_batch(*nothing, *nothing, threads=threads).shape == (0,)
    assert kernels.segment_points_batch(*nothing, threads=threads)[1].tolist() == [0]


@threads
def test_a_bad_point_in_any_threads_share_is_named(threads):
    points, offsets = kernels.ragged(STROKES)
    points[-2, 0] = np.nan
    with pytest.raises(InkError, match=f"point {len(points) - 2} is NaN"):
        kernels.fit_arc_batch(points, offsets, threads=threads)


def test_ragged_keeps_time_only_if_every_stroke_has_it():
    assert kernels.ragged([[[1, 2, 3]], []])[0].tolist() == [[1, 2, 3]]
    assert kernels.ragged([[[1, 2, 3]], [[4, 5]]])[0].tolist() == [[1, 2], [4, 5]]


@pytest.mark.parametrize(
    "call",
    [
        kernels.fit_line,
        kernels.fit_arc,
        kernels.oriented_box,
        kernels.segment_points,
        lambda xy: kernels.chamfer(xy, xy),
        lambda xy: kernels.match_shapes(xy[:200], xy[:200]),
        lambda xy: kernels.sweep_candidates(xy, range(0, 400, 2)),
    ],
)
def test_a_long_call_lets_other_threads_run(call):
    """With switching put off, the waiting thread can run only if the kernel lets go of the GIL."""
    xy, gate, ran = KINDS["walk"](rng, 50_000), threading.Lock(), []
    call(xy)
    waiting = threading.Thread(target=lambda: ran.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with gate:
            waiting.start()
        assert any(call(xy) is not None and ran for _ in range(20_000))
    finally:
        sys.setswitchinterval(interval)
        waiting.join()
