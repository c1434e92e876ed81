"""The real page, in headless Chromium, with pen events."""

import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from playwright.sync_api import expect

from bench.browser import Server, Tab, chromium
from fastsketch import Sketch
from tests.needs import need_program
from tests.pen.ink import box, example, ring, through

ROOT = Path(__file__).parents[2]
CLEAR_OF_TOOLS = np.array([90, 10, 0])
MARKUP = '<img src=x onerror="document.title=1"></text><script>'


@pytest.fixture(scope="module")
def page():
    need_program("chromium")
    with chromium() as browser:
        yield browser.new_page(viewport={"width": 1100, "height": 680}, reduced_motion="reduce")


@pytest.fixture(scope="module")
def shared(page, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield SimpleNamespace(server=server, tab=Tab(page, server.url))


@pytest.fixture
def fresh(shared):
    """Return the shared tab with an empty sketch of a domain. Loading a page is costly, so it is reused."""
    tab = shared.tab

    def start(domain):
        tab.evaluate(
            """const greeted = (path) => Promise.all([
              new Promise((go) => canvas.connection.addEventListener("hello", go, { once: true })),
              canvas.connection.request(path, { method: "POST" }),
            ]);
            await canvas.connection.request("profile", { method: "DELETE" });
            await greeted("new");
            await greeted(`domain?name=${argument}`);
            canvas.pointers.penSeen = document.getElementById("problems").open = false;
            canvas.configure({ mode: "draw", view: "ink", analysis: null });""",
            domain,
        )
        return tab

    yield start
    assert not tab.errors


def labels(tab):
    return tab.page.locator(".fs-label[data-kind=symbol] > span")


def ink(tab):
    return tab.evaluate("return [...canvas.items.values()].flatMap((item) => item.lines)")


def expect_volts(tab, *volts):
    for value in volts:
        expect(tab.page.locator(".fs-readout").get_by_text(f"{value} V", exact=True)).to_be_visible()


def middle(locator):
    frame = locator.bounding_box()
    return [frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2]


def retype(tab, caption, text):
    tab.page.locator(".fs-label", has_text=caption).press("Enter")
    field = tab.page.locator("#inspector").get_by_role("textbox")
    field.fill(text)
    field.press("Enter")


def download(tab, menu, entry):
    tab.page.get_by_role("button", name=menu, exact=True).click()
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=entry).click()
    return Path(started.value.path())


def scripted(tab, points, **event):
    """Chromium's input protocol has no eraser end, and no palm beside a pen."""
    tab.evaluate(
        """const [points, event] = argument;
        const send = (type, [clientX, clientY], more) =>
          canvas.element.dispatchEvent(new PointerEvent(type, { clientX, clientY, ...event, ...more }));
        points.forEach((point, i) => send(i ? "pointermove" : "pointerdown", point));
        send("pointerup", points.at(-1), { buttons: 0 });""",
        [tab.on_screen(points), {"pointerId": 77, **event}],
    )
    tab.settle()


def test_draw_a_divider_and_read_its_voltage(fresh):
    need_program("ngspice")
    tab = fresh("circuits")
    page = tab.page
    tab.draw(stroke + CLEAR_OF_TOOLS for stroke in example("circuits"))
    page.get_by_role("button", name="Simulate").click()
    expect_volts(tab, 9, 6)

    retype(tab, "R2", "1k")
    expect_volts(tab, 9, 3)
    page.get_by_role("button", name="Over time").click()
    expect(page.locator(".plot .trace")).to_have_count(2)

    page.keyboard.press("3")
    expect(page.locator(".fs-formal text", has_text="1 kΩ")).to_be_visible()
    zigzag = page.locator(".fs-formal .fs-symbol").nth(1).get_attribute("d")
    tab.evaluate("canvas.configure({ style: 'iec' })")
    expect(page.locator(".fs-formal .fs-symbol").nth(1)).not_to_have_attribute("d", zigzag)
    page.keyboard.press("2")
    expect(page.locator(".fs-fitted-line")).to_have_attribute("d", re.compile("^M"))


def test_a_problem_is_put_in_words_and_lights_up_its_ink(fresh):
    tab = fresh("circuits")
    tab.draw(stroke + CLEAR_OF_TOOLS for stroke in example("circuits")[:4])
    tab.page.locator("#problems summary").click()
    tab.page.locator("#problem-list").get_by_text("not connected").first.hover()
    expect(tab.page.locator(".fs-glow")).to_have_attribute("d", re.compile("^M"))


def test_draw_a_flowchart_correct_a_box_by_drawing_and_export_it(fresh):
    tab = fresh("flowcharts")
    tab.draw(stroke + CLEAR_OF_TOOLS for stroke in example("flowcharts"))
    assert sorted(labels(tab).all_text_contents()) == ["decision", "process", "terminator", "terminator"]
    tab.draw([through((290, 130), (390, 180), (290, 230), (190, 180), (290, 130))])
    assert sorted(labels(tab).all_text_contents()) == ["decision", "decision", "terminator", "terminator"]

    retype(tab, "stop", MARKUP)
    tab.page.keyboard.press("3")
    expect(tab.page.locator(".fs-label b", has_text=MARKUP)).to_have_count(1)
    expect(tab.page.locator(".fs-formal text", has_text="onerror")).to_have_count(1)
    expect(tab.page.locator("main img, main script")).to_have_count(0)

    mermaid = download(tab, "Export", "Mermaid").read_text()
    assert mermaid.count("-->") == 4
    assert re.search(r'\{"?read n', mermaid)


def test_pen_gestures_eraser_and_palm(fresh):
    tab = fresh("flowcharts")
    scripted(tab, box(500, 300), pointerType="touch", buttons=1)
    expect(labels(tab)).to_have_text(["process"])
    tab.page.keyboard.press("Control+z")
    corners = tab.on_screen(box(200, 100)[::3])
    for index, point in enumerate(corners):  # Wholly by the browser's own input.
        tab.pen("mouseMoved" if index else "mousePressed", point)
    expect(tab.page.locator(".fs-wet-ink")).to_have_count(1)
    tab.pen("mouseReleased", corners[-1])
    scripted(tab, box(500, 300), pointerType="touch", buttons=1)
    expect(labels(tab)).to_have_text(["process"])

    tab.stroke(through((190, 80), (380, 190)), "barrel")
    expect(labels(tab)).to_have_count(0)
    tab.page.keyboard.press("g")
    tab.stroke(ring(280, 135, 120))
    expect(labels(tab)).to_have_text(["process"])
    tab.screen_stroke([middle(labels(tab))])
    tab.page.locator("#inspector").get_by_role("button", name="terminator").click()
    expect(labels(tab)).to_have_text(["terminator"])
    scripted(tab, box(200, 100), pointerType="pen", buttons=32)
    assert not ink(tab)


def test_stencil_select_move_copy_and_zoom(fresh):
    tab = fresh("flowcharts")
    page = tab.page

    def boxes():
        tab.settle()
        return np.array(tab.evaluate("return [...canvas.items.values()].map((item) => item.box)"))

    page.keyboard.press("s")
    page.mouse.move(*middle(page.locator("#stencil").get_by_role("button", name="decision")))
    page.mouse.down()
    page.mouse.move(*tab.on_screen([(600, 200)])[0], steps=2)
    page.mouse.up()
    page.keyboard.press("Escape")
    (placed,) = boxes()
    assert (placed[:2] + placed[2:]) / 2 == pytest.approx([600, 200], abs=1)

    page.keyboard.press("v")
    tab.draw([ring(600, 200, 120)])
    tab.draw([through((600, 200), (500, 260))])
    assert boxes()[0] == pytest.approx(placed + np.tile([-100, 60], 2), abs=1)
    page.keyboard.press("Control+c")
    page.keyboard.press("Control+v")
    expect(labels(tab)).to_have_text(["decision", "decision"])
    page.keyboard.press("Delete")
    assert len(boxes()) == 1

    page.keyboard.press("p")
    page.keyboard.press("-")
    page.mouse.wheel(40, 30)
    expect(page.locator("#zoom-fit")).to_have_text("80%")
    page.keyboard.press("ArrowLeft")
    tab.draw([box(300, 420)])
    assert boxes()[1] == pytest.approx([300, 420, 460, 490], abs=0.1)
    page.keyboard.press("t")
    tab.settle()
    saved = Sketch.from_bytes(download(tab, "File", "Save a copy").read_bytes())
    assert saved.formal_strokes == set(saved.diagram.strokes)


def test_two_fingers_zoom_and_leave_no_ink(fresh):
    tab = fresh("flowcharts")
    tab.evaluate(
        """for (const [type, pointerId, clientX] of argument) {
          const finger = { pointerType: "touch", pointerId, clientX, clientY: 300, buttons: 1 };
          const event = new PointerEvent(`pointer${type}`, finger);
          Object.defineProperty(event, "timeStamp", { value: performance.now() + 1000 });
          canvas.element.dispatchEvent(event);
        }""",
        [("down", 5, 400), ("down", 6, 500), ("move", 6, 600), ("up", 5, 400), ("up", 6, 600)],
    )
    tab.settle()
    expect(tab.page.locator("#zoom-fit")).to_have_text("200%")
    assert not ink(tab)


def test_the_example_draws_itself(fresh):
    need_program("ngspice")
    tab = fresh("circuits")
    tab.page.get_by_role("button", name="Watch an example").click()
    expect_volts(tab, 9, 6)


def test_teach_a_symbol_by_drawing_it_five_times(fresh):
    tab, rng = fresh("flowcharts"), np.random.default_rng(0)
    page = tab.page

    def hourglass(x, y):
        corners = np.array([(-35, -45), (35, -45), (-35, 45), (35, 45), (-35, -45)]) + rng.normal(
            0, 2, (5, 2)
        )
        return through(*corners + np.array([x, y]))

    page.keyboard.press("s")
    page.get_by_role("button", name="Teach a new symbol").click()
    for pad in page.locator(".pad").all():
        tab.screen_stroke(hourglass(*middle(pad)).tolist())
    page.get_by_label("Name", exact=True).fill("hourglass")
    page.get_by_role("button", name="Teach", exact=True).click()
    expect(page.locator("#stencil").get_by_role("button", name="hourglass")).to_be_visible()
    page.keyboard.press("Escape")
    tab.draw([hourglass(600, 200)])
    expect(labels(tab)).to_have_text(["hourglass"])


def test_every_control_has_a_name(shared):
    unnamed = shared.tab.page.evaluate(
        """[...document.querySelectorAll("button, input, select")]
        .filter((e) => e.tabIndex < 0 || !(e.ariaLabel || e.labels.length || e.textContent.trim()))
        .map((e) => e.outerHTML)"""
    )
    assert unnamed == []


def test_a_killed_server_and_a_reload_lose_no_finished_stroke(fresh, shared):
    tab, server = fresh("flowcharts"), shared.server
    tab.draw([box(200, 60)])
    server.stop(kill=True)
    tab.stroke(box(200, 220))
    expect(tab.page.locator("#status")).to_contain_text("1 change is kept")
    expect(tab.page.locator(".fs-wet-ink")).to_have_count(1)

    address = server.url
    server.start()
    assert server.url == address
    expect(labels(tab)).to_have_count(2)

    server.stop(kill=True)
    tab.stroke(box(200, 380))
    tab.page.goto("about:blank")
    server.start()
    tab.page.goto(server.url)
    expect(labels(tab)).to_have_count(3)
    tab.page.keyboard.press("Control+z")
    expect(labels(tab)).to_have_count(2)
    assert sorted(line[0][1] for line in ink(tab)) == [60, 220]


def test_another_page_can_embed_the_canvas(page, tmp_path):
    start = (
        "import sys; from fastsketch.pen.web import serve; serve(site=sys.argv[1], data=sys.argv[2], port=0)"
    )
    command = [sys.executable, "-c", start, ROOT / "examples/own_page", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            tab = Tab(page.context.browser.new_page(), server.stdout.readline().strip(), "./page.js")
            tab.draw(example("circuits")[:8])
            expect(tab.page.locator("#found")).to_contain_text("resistor")
            tab.page.close()
        finally:
            server.terminate()
