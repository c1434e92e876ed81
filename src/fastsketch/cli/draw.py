"""`fastsketch draw`: serve the pen app, and open it in a browser."""

import argparse
import threading
import webbrowser
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fastsketch.cli.inputs import domain_named

if TYPE_CHECKING:
    from fastsketch.pen.web.address import Address


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        help="a .fastsketch file to work on, or an ink file to start from (default: your last sketch)",
    )
    parser.add_argument("--domain", help="circuits, flowcharts, shapes, or a taught domain's file")
    parser.add_argument("--page", type=int, help="the page of an ink file (default: the first with ink)")
    parser.add_argument(
        "--host",
        nargs="?",
        const="0.0.0.0",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="let a tablet on the same network in, through all of this machine's addresses or through one",
    )
    parser.add_argument("--port", type=int, help="(default: 8642, or a free one if that is taken)")
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", help="where work is kept (default: your data folder)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    from fastsketch.pen.web import serve

    serve(
        args.file,
        domain=domain_named(args.domain) if args.domain else None,
        page=args.page,
        host=args.host,
        port=args.port,
        data=args.data,
        on_ready=partial(announce, open_browser=not args.no_browser),
    )
    return 0


def announce(address: "Address", open_browser: bool) -> None:
    print(f"Draw at {address.url()}")
    if shared := address.shared_urls:
        import segno

        print("\nOn a tablet in the same network, scan this or open", " or ".join(shared))
        segno.make(shared[0], micro=False).terminal(compact=True, border=2)
        print("Anyone who has that address can see and change your sketches, and the link is not encrypted.")
    print("Your work is saved as you go. Ctrl+C stops the server.", flush=True)
    if open_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address.url()], daemon=True).start()
