import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsketch.ink.strokes import Ink, Pen
from fastsketch.parse.naming import steady_ids
from fastsketch.parse.page import Page
from fastsketch.parse.stages import Decision, Findings
from tests.needs import need_corpus
from training import corpus


class Recorder:
    """Leaves all ink over, and notes what it was asked to parse."""

    def __init__(self):
        self.regions = []

    def parse(self, region):
        self.regions.append(region)
        return Findings(leftover=tuple((id, 0, len(stroke)) for id, stroke in region.strokes.items()))


def groups(page):
    return sorted(list(parsed.region.strokes) for parsed in page.parsed().values())


def grid(x):
    """Ten lines that cross, in a box of 100 with its left side at `x`."""
    lines = [np.array([(0.0, y), (100, y)]) for y in range(0, 101, 25)]
    return [line + np.array((x, 0)) for line in (*lines, *(line[:, ::-1] for line in lines))]


corner = st.integers(0, 300)
boxes = st.tuples(corner, corner, st.integers(0, 12), st.integers(0, 12))
pages = st.lists(boxes.map(lambda b: np.array([b[:2], (b[0] + b[2], b[1] + b[3])], float)), max_size=120)


@given(pages, st.randoms(use_true_random=False))
def test_regions_do_not_depend_on_how_the_ink_came(strokes, random):
    page = Page(Recorder())
    page.put(999, np.array([(0.0, 0), (300, 300)]))
    for id in random.sample(range(len(strokes)), len(strokes)):
        page.put(id, strokes[id])
        if id % 20 == 0:
            page.diagram()
    page.remove(999)
    assert groups(page) == groups(Page(Recorder(), strokes))
    assert page.diagram() == Page(Recorder(), strokes).diagram()


@given(pages, st.sampled_from([2.0**-10, 2.0**10]))
def test_regions_ignore_scale_and_place(strokes, scale):
    moved = [(stroke + 2**20) * scale for stroke in strokes]
    assert groups(Page(Recorder(), moved)) == groups(Page(Recorder(), strokes))


def test_a_huge_page_splits_like_its_parts():
    strokes = [stroke for index in range(450) for stroke in grid(130 * (index * 7 % 450))]
    assert groups(Page(Recorder(), strokes)) == [list(range(n, n + 10)) for n in range(0, 4500, 10)]


def test_only_the_changed_region_is_parsed_again():
    page = Page(parser := Recorder(), [*grid(0), *grid(125), *grid(250)])
    page.diagram()
    parser.regions.clear()
    page.put(30, np.array([(130.0, 10), (140, 20)]))
    page.diagram()
    assert [list(region.strokes) for region in parser.regions] == [[*range(10, 20), 30]]


def test_a_mark_between_two_drawings_joins_the_nearer_alone():
    page = Page(Recorder(), [*grid(0), *grid(130), np.array([(118.0, 50)])])
    assert groups(page) == [list(range(10)), list(range(10, 21))]


def test_a_decision_keeps_its_ink_in_one_region_even_when_that_ink_moves():
    page = Page(parser := Recorder(), [*grid(0), *grid(500)])
    page.decide(0, decision := Decision("symbol", ((0, 0, 2), (10, 0, 2))))
    page.put(10, page.strokes[10] + 5000)
    assert len(groups(page)) == 1
    assert parser.regions[-1].decisions == (decision,)
    page.revoke(0)
    assert len(groups(page)) == 3


def test_a_diagram_keeps_empty_strokes_and_pens_and_outlives_changes():
    page = Page(Recorder(), Ink([np.empty((0, 2)), *grid(0)], {1: Pen("#ff0000")}))
    diagram = page.diagram()
    page.remove(1)
    assert (len(diagram.strokes), len(diagram.leftover), diagram.pens) == (11, 10, {1: Pen("#ff0000")})


def test_a_parts_id_ignores_where_its_wire_ends():
    assert steady_ids([((3, 10, 40),), ((3, 60, 90),)]) == ["s3", "s3_1"]
    assert steady_ids([((3, 58, 90),), ((2, 0, 4), (3, 0, 41))]) == ["s3_1", "s3"]


@pytest.mark.parametrize("name", ["circuits", "class-notes", "logic-circuits"])
def test_real_drawings_are_one_region_and_stay_apart_when_tiled(name):
    need_corpus()
    drawings = [corpus.strokes_of(sketch) for sketch in corpus.load(name, "train")]
    assert all(len(Page(Recorder(), strokes).parsed()) == 1 for strokes in drawings)
    tiled = []
    for index, strokes in enumerate(drawings[:30]):
        points = np.concatenate(strokes)[:, :2]
        low, size, corner = (
            points.min(axis=0),
            np.ptp(points, axis=0).max(),
            1.25 * np.array(divmod(index, 6)),
        )
        tiled += [(stroke[:, :2] - low) / size + corner for stroke in strokes]
    assert len(Page(Recorder(), tiled).parsed()) >= 27
