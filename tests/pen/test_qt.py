import os
import runpy
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QInputDevice, QMouseEvent, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit

from fastsketch import Sketch
from fastsketch.pen.qt import SketchWidget
from tests.pen.ink import box, example, through

EXAMPLE = Path(__file__).parents[2] / "examples/qt_sketch.py"
TIP, BARREL, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.NoButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


@pytest.fixture(scope="module")
def ends():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication.instance() or QApplication([])
    kinds = {"pen": QPointingDevice.PointerType.Pen, "eraser": QPointingDevice.PointerType.Eraser}
    stylus, position = QInputDevice.DeviceType.Stylus, QInputDevice.Capability.Position
    yield {name: QPointingDevice(name, 1, stylus, kind, position, 1, 3) for name, kind in kinds.items()}
    app.processEvents()


@pytest.fixture
def widget(ends):
    widget = SketchWidget(Sketch("flowcharts"))
    widget.resize(640, 480)
    widget.show()
    yield widget
    widget.close()


def tablet(widget, device, kind, point, button, buttons):
    at = QPointF(*point[:2])
    event = QTabletEvent(kind, device, at, at, 0.5, 0, 0, 0, 0, 0, NO_KEYS, button, buttons)
    QApplication.sendEvent(widget, event)
    assert event.isAccepted()


def stroke(widget, device, points, held=NONE, midway=lambda: None):
    tablet(widget, device, QEvent.Type.TabletPress, points[0], TIP, TIP | held)
    for index, point in enumerate(points[1:]):
        tablet(widget, device, QEvent.Type.TabletMove, point, NONE, TIP | held)
        if index == len(points) // 2:
            midway()
    tablet(widget, device, QEvent.Type.TabletRelease, points[-1], TIP, held)


def labels(widget):
    return [symbol.label for symbol in widget.sketch.diagram.symbols]


def test_ink_shows_under_the_pen_and_takes_its_colour_when_recognised(widget, ends):
    seen, changes = [], []
    widget.changed.connect(changes.append)

    def look():
        seen.append(widget.grab().toImage().pixelColor(150, 100))

    look()
    stroke(widget, ends["pen"], box(100, 100), midway=look)
    look()
    assert labels(widget) == ["process"]
    assert len(changes[0].added) == 1
    assert len({color.name() for color in seen}) == 3


def test_the_barrel_button_in_mid_stroke_does_not_end_it(widget, ends):
    def click():
        tablet(widget, ends["pen"], QEvent.Type.TabletPress, (260, 170), BARREL, TIP | BARREL)
        tablet(widget, ends["pen"], QEvent.Type.TabletRelease, (260, 170), BARREL, TIP)

    stroke(widget, ends["pen"], box(100, 100), midway=click)
    assert len(widget.sketch.diagram.strokes) == 1
    assert labels(widget) == ["process"]


def test_the_eraser_end_erases_and_the_keyboard_undoes(widget, ends):
    stroke(widget, ends["pen"], box(100, 100))
    stroke(widget, ends["eraser"], box(100, 100))
    assert not widget.sketch.diagram.strokes
    QTest.keyClick(widget, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert labels(widget) == ["process"]


def test_a_tap_with_the_button_offers_alternatives(widget, ends):
    stroke(widget, ends["pen"], box(100, 100))
    stroke(widget, ends["pen"], [(180, 130)], BARREL)
    offered = {action.text().split("\t")[0]: action for action in widget.findChild(QMenu).actions()}
    assert next(iter(offered)) == "process"
    offered["terminator"].trigger()
    assert labels(widget) == ["terminator"]


def test_a_refused_gesture_says_why(widget, ends):
    reasons = []
    widget.refused.connect(reasons.append)
    stroke(widget, ends["pen"], through((10, 10), (200, 200)), BARREL)
    assert "no symbol" in reasons[0]


def test_a_mouse_draws_but_a_mouse_copy_of_the_pen_does_not(widget, ends):
    for kind, buttons in ((QEvent.Type.MouseButtonPress, TIP), (QEvent.Type.MouseButtonRelease, NONE)):
        QApplication.sendEvent(
            widget, QMouseEvent(kind, QPointF(9, 9), QPointF(9, 9), TIP, buttons, NO_KEYS, ends["pen"])
        )
    assert not widget.sketch.diagram.strokes
    QTest.mousePress(widget, TIP, pos=QPoint(10, 10))
    QTest.mouseRelease(widget, TIP, pos=QPoint(90, 10))
    assert np.array_equal(widget.sketch.diagram.strokes[0][:, :2], [(10, 10), (90, 10)])


def test_a_finger_draws_until_a_pen_is_seen(widget, ends):
    screen = QTest.createTouchDevice()

    def swipe(y):
        touches = QTest.touchEvent(widget, screen, False)
        for step, x in ((touches.press, 10), (touches.release, 200)):
            step(0, QPoint(x, y), widget)
            touches.commit()
        return len(widget.sketch.diagram.strokes)

    assert swipe(20) == 1
    tablet(widget, ends["pen"], QEvent.Type.TabletMove, (5, 5), NONE, NONE)
    assert swipe(300) == 1


def test_the_example_is_short_and_shows_a_netlist(ends):
    assert len(EXAMPLE.read_text().splitlines()) < 40
    window = runpy.run_path(str(EXAMPLE))["make_window"]()
    for points in example("circuits"):
        stroke(window.findChild(SketchWidget), ends["pen"], points)
    QTest.qWait(700)
    assert "\nR2 " in window.findChild(QPlainTextEdit).toPlainText()
