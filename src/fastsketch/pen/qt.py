"""A PySide6 widget to draw a sketch on. It needs the `qt` extra."""

from typing import Literal

from fastsketch.errors import InkError, import_extra
from fastsketch.ink.strokes import Stroke
from fastsketch.live.changes import Changes
from fastsketch.live.sketch import Sketch
from fastsketch.pen.backend import ERASER_RADIUS, Outcome, PenBackend, PenEvent, Sample, Tool
from fastsketch.pen.scene import Figure, Id, Scene, spoken

import_extra("PySide6.QtWidgets", "qt")

from PySide6.QtCore import QEvent, QPointF, Qt, Signal  # noqa: E402
from PySide6.QtGui import (  # noqa: E402
    QAction,
    QColor,
    QEventPoint,
    QInputDevice,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPointingDevice,
    QPolygonF,
    QSinglePointEvent,
    QTabletEvent,
    QTouchEvent,
)
from PySide6.QtWidgets import QMenu, QWidget  # noqa: E402

Phase = Literal["down", "move", "up", "cancel"]

_PEN_WIDTH = 2.2
_HUE_LAG = 35
"""About how far HSL's hues are behind the OKLCH ones of a scene."""
_ALTERNATIVES = 15
_TIP, _BARREL = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton | Qt.MouseButton.MiddleButton
_TOUCH_PHASES: dict[QEventPoint.State, Phase] = {
    QEventPoint.State.Pressed: "down",
    QEventPoint.State.Updated: "move",
    QEventPoint.State.Released: "up",
}
_COPIED_FROM = (QInputDevice.DeviceType.Stylus, QInputDevice.DeviceType.TouchScreen)


class SketchWidget(QWidget):
    """Shows `sketch` and draws on it. After acting on the sketch yourself, call `refresh`."""

    changed = Signal(object)
    """The `Changes` of each action."""
    selected = Signal(list)
    """The new selection, while `backend.mode` is `select`."""
    refused = Signal(str)
    """Why an action did nothing."""

    def __init__(self, sketch: Sketch, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.sketch, self.backend = sketch, PenBackend(sketch)
        self._scene = Scene()
        self._polygons: dict[Id, list[QPolygonF]] = {}
        self._menu = QMenu(self)
        self._menu.triggered.connect(self._relabel)
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setTabletTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("Drawing")
        self.refresh()

    def refresh(self, changes: Changes | None = None) -> None:
        figures, gone = self._scene.update(self.sketch.diagram)
        for id in gone:
            self._polygons.pop(id, None)
        self._polygons |= {figure.id: [_polygon(line) for line in figure.lines] for figure in figures}
        self.update()
        if changes and changes.action not in ("", "tap"):
            self.changed.emit(changes)

    def tabletEvent(self, event: QTabletEvent) -> None:
        event.accept()  # Or it comes again as a mouse event.
        is_eraser = event.pointerType() == QPointingDevice.PointerType.Eraser
        tool: Tool = "eraser" if is_eraser else "barrel" if event.buttons() & _BARREL else "tip"
        # The barrel's buttons press and release too, but only the tip starts and ends a stroke.
        is_tip = event.button() == _TIP and event.type() != QEvent.Type.TabletMove
        phase: Phase = "move" if not is_tip else "down" if event.type() == QEvent.Type.TabletPress else "up"
        self._feed(PenEvent(phase, tool, *_sample(event)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._mouse("down" if event.buttons() == event.button() else "move", event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse("move", event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._mouse("move" if event.buttons() else "up", event)

    def _mouse(self, phase: Phase, event: QMouseEvent) -> None:
        if event.deviceType() not in _COPIED_FROM:
            is_held = event.button() & _BARREL or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._feed(PenEvent(phase, "barrel" if is_held else "tip", *_sample(event), mouse=True))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QTouchEvent) or event.deviceType() != QInputDevice.DeviceType.TouchScreen:
            return super().event(event)
        event.accept()
        if event.type() == QEvent.Type.TouchCancel:
            self.backend.cancel_touches()
            self.update()
        for point in event.points():
            if phase := _TOUCH_PHASES.get(point.state()):
                at = point.position()
                self._feed(PenEvent(phase, "touch", at.x(), at.y(), event.timestamp(), point.id()))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self.refresh(self.sketch.undo())
        elif event.matches(QKeySequence.StandardKey.Redo):
            self.refresh(self.sketch.redo())
        else:
            super().keyPressEvent(event)

    def _feed(self, event: PenEvent) -> None:
        was_wet = self.backend.contact is not None
        try:
            outcome = self.backend.handle(event)
        except InkError as error:
            self.refused.emit(str(error))
        else:
            if outcome:
                self._show(outcome, QPointF(event.x, event.y))
        if was_wet or self.backend.contact:
            self.update()

    def _show(self, outcome: Outcome, where: QPointF) -> None:
        self.refresh(outcome.changes)
        if outcome.selected is not None:
            self.selected.emit(outcome.selected)
        if (tapped := outcome.changes.tapped) and self._scene.figures[tapped].kind == "symbol":
            self._menu.clear()
            for label, score in self.sketch.alternatives(tapped)[:_ALTERNATIVES]:
                words = spoken(label).replace("&", "&&")
                self._menu.addAction(f"{words}\t{score:.0%}").setData((tapped, label))
            self._menu.popup(self.mapToGlobal(where.toPoint()))

    def _relabel(self, choice: QAction) -> None:
        self.refresh(self.sketch.relabel(*choice.data()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), self.palette().base())
            for figure in self._scene.figures.values():
                left, top, right, bottom = figure.box
                if left <= self.width() and top <= self.height() and right >= 0 and bottom >= 0:
                    painter.setPen(_pen(self._color(figure)))
                    for polygon in self._polygons[figure.id]:
                        _draw(painter, polygon)
                    painter.drawText(QPointF(right, top - 2 * _PEN_WIDTH), figure.label)
            if contact := self.backend.contact:
                painter.setPen(self._wet_pen(contact.role))
                _draw(painter, QPolygonF([QPointF(x, y) for x, y, _ in contact.points]))

    def _color(self, figure: Figure) -> QColor:
        if figure.kind == "symbol":
            is_dark = self.palette().base().color().lightness() < 128
            return QColor.fromHsl((figure.hue - _HUE_LAG) % 360, 170, 180 if is_dark else 95)
        is_faint = figure.kind in ("text", "leftover")
        return (self.palette().placeholderText() if is_faint else self.palette().text()).color()

    def _wet_pen(self, role: str) -> QPen:
        if role == "ink":
            return _pen(self.palette().text().color())
        if role == "erase":
            return _pen(self.palette().base().color(), 2 * ERASER_RADIUS)
        return _pen(self.palette().highlight().color(), style=Qt.PenStyle.DotLine)


def _sample(event: QSinglePointEvent) -> Sample:
    return event.position().x(), event.position().y(), event.timestamp()


def _polygon(line: Stroke) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in line.tolist()])


def _pen(color: QColor, width: float = _PEN_WIDTH, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(color, width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def _draw(painter: QPainter, polygon: QPolygonF) -> None:
    painter.drawPolyline(polygon)
    painter.drawPoint(polygon.first())  # A dot has no length to stroke.
