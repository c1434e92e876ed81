"""The server, through its own loopback socket."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from http.client import HTTPConnection
from itertools import count
from urllib.parse import quote, urlsplit

import aiohttp
import numpy as np
import pytest

from bench.browser import Server
from fastsketch import Domain, InkError, Sketch
from fastsketch.cli import main
from fastsketch.pen.web import protocol, readouts, worker
from fastsketch.pen.web.greeting import EXAMPLES
from fastsketch.pen.web.library import Library
from fastsketch.pen.web.opening import open_first
from fastsketch.pen.web.teaching import taught
from tests.needs import need_program
from tests.pen.ink import box, example

DIVIDER = EXAMPLES / "circuits.json"
IDS = map(str, count())


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("home") / "data"


@pytest.fixture(scope="module")
def server(data):
    with Server(data, "--domain", "flowcharts") as server:
        yield server


def ask(server, path="", method="GET", body=None, **headers):
    address = urlsplit(server.url)
    connection = HTTPConnection(address.hostname, address.port)
    connection.request(method, path if path.startswith("/") else address.path + path, body, headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


class Link:
    def __init__(self, socket, hello):
        self.socket, self.hello = socket, hello

    async def next(self, type):
        while (message := await self.socket.receive_json(timeout=60))["type"] != type:
            pass
        return message

    async def edit(self, action, id=None):
        edit = {"type": "edit", "id": id or next(IDS), "sketch": self.hello["sketch"], "action": action}
        await self.socket.send_json(edit)
        while "done" not in (update := await self.next("update")):
            pass
        return update


@asynccontextmanager
async def linked(server):
    async with aiohttp.ClientSession() as session, session.ws_connect(server.url + "socket") as socket:
        yield Link(socket, await socket.receive_json())


def hello_of(server):
    async def greet():
        async with linked(server) as link:
            return link.hello

    return asyncio.run(greet())


def contact(points):
    return {
        "type": "contact",
        "tool": "tip",
        "mode": "draw",
        "points": [[*p, 0] for p in np.asarray(points).tolist()],
    }


@pytest.mark.parametrize("path", ["", "static/app/main.js", "save", "socket", "export/svg"])
def test_every_request_needs_the_token_and_the_right_host_and_origin(server, path):
    port = urlsplit(server.url).port
    assert ask(server, f"/{path}").status == ask(server, f"/wrong/{path}").status == 403
    assert ask(server, path, Host=f"elsewhere.test:{port}").status == 403
    for origin in ("http://elsewhere.test", "null", f"http://127.0.0.1:{port + 1}"):
        assert ask(server, path, Origin=origin).status == 403
    assert ask(server, path, Origin=f"http://127.0.0.1:{port}").status == (400 if path == "socket" else 200)


def test_the_page_loads_nothing_from_elsewhere_and_leaks_no_token(server):
    page = ask(server)
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert ask(server, "export/svg").headers["Content-Disposition"] == "attachment"
    assert ask(server, urlsplit(server.url).path.rstrip("/")).status == 302


def test_a_page_cannot_choose_a_path(server, data):
    Sketch("circuits").save(outside := data.parent / "sketch.fastsketch")
    before = outside.read_bytes()
    for path in ("static/../server.py", "static/%2e%2e/server.py", f"static/{quote(str(outside), safe='')}"):
        assert ask(server, path).status in (403, 404)
    for path in ("open?id=../..", f"open?id={data.parent}", f"domain?name={outside}", "export/..%2f..%2fcli"):
        assert ask(server, path, "GET" if "export" in path else "POST").status == 400
    assert ask(server, f"upload?name={outside}", "POST", Sketch("flowcharts").to_bytes()).status == 200
    assert sorted(data.parent.iterdir()) == [data, outside]
    assert outside.read_bytes() == before


def test_bad_messages_are_answered_and_harm_no_other_page(server):
    async def story():
        async with linked(server) as good, linked(server) as bad:
            for junk in ("", "[", "null", '{"type": "edit"}', '{"type": "watch", "view": 1}', "[" * 100_000):
                await bad.socket.send_str(junk)
                assert "could not read" in (await bad.next("error"))["error"]
            for action in (
                {"type": "save", "path": "x"},
                contact([(1e300, 0)]),
                contact([(0, 0)] * (protocol.MAX_CONTACT_POINTS + 1)),
                {"type": "erase", "items": ["nothing", 10**30]},
                {"type": "place", "label": "nothing", "center": [0, 0], "size": [1, 1]},
            ):
                refusal = await bad.edit(action)
                assert refusal["done"]["error"]
                assert not refusal["changed"]
            await bad.socket.send_str(" " * (protocol.MAX_MESSAGE_BYTES + 1))
            assert (await bad.socket.receive()).type != aiohttp.WSMsgType.TEXT
            assert [item["label"] for item in (await good.edit(contact(box(0, 0))))["items"]] == ["process"]

    ask(server, "new", "POST")
    asyncio.run(story())


def test_other_pages_see_a_stroke_and_a_repeated_edit_counts_once(server):
    async def story():
        async with linked(server) as first, linked(server) as second:
            assert (await first.edit(contact(box(0, 0)), "once"))["changed"]
            assert len((await second.next("update"))["items"]) == 1
            assert not (await second.edit(contact(box(0, 0)), "once"))["changed"]

    ask(server, "new", "POST")
    asyncio.run(story())


def test_labels_come_before_readings(server):
    async def story():
        async with linked(server) as link:
            for stroke in json.loads(ask(server, "example").body):
                update = await link.edit(contact(np.array(stroke)[:, :2]))
                assert "start" not in json.dumps(update)
            while "stop" not in (captions := (await link.next("details"))["captions"].values()):
                pass
            assert "start" in captions

    ask(server, "new", "POST")
    asyncio.run(story())


def test_opening_a_file_keeps_the_sketch_before_it(server):
    before = hello_of(server)
    assert ask(server, "upload?name=divider.json", "POST", DIVIDER.read_bytes()).status == 200
    assert [hello_of(server)[key] for key in ("title", "domain")] == ["divider", "circuits"]
    for format in hello_of(server)["formats"]:
        assert len(ask(server, f"export/{format['name']}?view=tidy&style=iec").body) > 50
    assert len(Sketch.from_bytes(ask(server, "save").body).diagram.symbols) == 4
    if before["items"]:
        assert ask(server, f"open?id={before['sketch']}", "POST").status == 200
        assert len(hello_of(server)["items"]) == len(before["items"])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b'{"strokes": [', "a.json"),
        ("a.json", b'{"strokes": []}', "no pen ink"),
        ("a.pdf", b"%PDF", "no reader"),
        ("a.fastsketch", b"junk", "a.fastsketch"),
    ],
)
def test_a_bad_file_is_refused_in_words_and_changes_nothing(server, name, content, cause):
    before, refusal = hello_of(server)["sketch"], ask(server, f"upload?name={name}", "POST", content)
    assert (refusal.status, hello_of(server)["sketch"]) == (400, before)
    assert cause in refusal.body.decode()


def test_a_file_with_several_pages_asks_which(server):
    pages = b"\n".join(json.dumps({"drawing": [box(0, 0, w).T.tolist()]}).encode() for w in (150, 200))
    assert json.loads(ask(server, "upload?name=a.ndjson", "POST", pages).body) == {"pages": [1, 2]}
    ask(server, "upload?name=a.ndjson&page=2", "POST", pages)
    assert max(item["box"][2] for item in hello_of(server)["items"]) == 200


def test_an_ink_file_is_left_alone_and_its_work_is_found_again(tmp_path):
    (source := tmp_path / "in.json").write_bytes(DIVIDER.read_bytes())
    library = Library(tmp_path / "data")
    document = open_first(library, source, None, None)
    strokes = document.sketch.add_stroke([(900, 900)]).stroke + 1
    document.close()
    for path in (source, None):
        document = open_first(library, path, None, None)
        assert len(document.sketch.diagram.strokes) == strokes
        document.close()
    assert source.read_bytes() == DIVIDER.read_bytes()


def test_a_sketch_file_is_saved_as_it_goes_by_one_server_at_a_time(tmp_path):
    library, path = Library(tmp_path / "data"), tmp_path / "mine.fastsketch"
    document = open_first(library, path, None, None)
    document.sketch.add_stroke(box(0, 0))
    assert len(Sketch.load(path).diagram.strokes) == 1
    with pytest.raises(InkError, match="open in another"):
        open_first(library, path, None, None)
    document.close()


def test_the_command_refuses_a_damaged_file_and_leaves_it_untouched(tmp_path, capsys):
    (path := tmp_path / "bad.fastsketch").write_text("junk")
    assert main(["draw", str(path), "--data", str(tmp_path / "data"), "--no-browser", "--port", "0"]) == 2
    assert "bad.fastsketch" in capsys.readouterr().err
    assert path.read_text() == "junk"


def test_a_simulation_past_its_time_limit_gives_words_and_no_numbers(monkeypatch):
    need_program("ngspice")
    monkeypatch.setattr(readouts, "TIME_LIMIT", 1e-4)
    diagram = Sketch.from_ink(example("circuits"), "circuits").diagram
    answer = json.loads(readouts.readouts(diagram, protocol.Watch(analysis="transient")))
    assert "ngspice" in answer["error"]
    assert "readouts" not in answer


def test_teaching_again_from_the_built_in_domain_keeps_earlier_lessons(tmp_path, monkeypatch):
    monkeypatch.setattr(Domain, "prepare", lambda domain: domain)
    library, drawing = Library(tmp_path), [[(0, 0, 0), (40, 60, 1), (80, 0, 2)]]
    for label in ("lamp", "fuse"):
        lesson = protocol.Lesson(label, [drawing] * 5, {"a": (0, 0), "b": (1, 0)})
        library.keep_domain(taught(library.domain("circuits"), lesson, library))
    assert {"lamp", "fuse", "resistor"} <= library.domain("my circuits").kinds.keys()


def test_a_job_past_its_time_limit_is_stopped_and_the_next_one_runs(monkeypatch):
    async def story():
        helper = worker.Worker()
        with monkeypatch.context() as patch, pytest.raises(InkError, match="too long"):
            patch.setattr(worker, "TIME_LIMIT", 0.05)
            await helper.run(time.sleep, 600)
        assert await helper.run(abs, -2) == 2
        await helper.stop()

    asyncio.run(story())
