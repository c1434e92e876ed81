"""Draw a circuit in a Qt window and watch its netlist. It needs `pip install ".[qt]"`."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow, QPlainTextEdit, QSplitter

from fastsketch import Sketch
from fastsketch.pen.qt import SketchWidget


def make_window() -> QMainWindow:
    window, halves = QMainWindow(), QSplitter()
    canvas, netlist = SketchWidget(Sketch("circuits")), QPlainTextEdit(readOnly=True)
    halves.addWidget(canvas)
    halves.addWidget(netlist)
    halves.setSizes([700, 300])
    window.setCentralWidget(halves)
    window.resize(1000, 600)

    # An export reads the handwriting, so it waits until the pen rests.
    pause = QTimer(window, singleShot=True, interval=500)
    pause.timeout.connect(lambda: netlist.setPlainText(canvas.sketch.diagram.export("spice")))
    canvas.changed.connect(lambda _: pause.start())
    canvas.refused.connect(window.statusBar().showMessage)
    return window


if __name__ == "__main__":
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    app = QApplication([])
    window = make_window()
    window.show()
    app.exec()
