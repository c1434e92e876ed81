"""Fuzz the readers: `python -m tests.formats.fuzz [--runs N] [--seed N] [FILE...]`.

It damages a generated file of each format, and any files that it is given. A reader must then return
valid ink or raise a one-line `InkError`, quickly and without a warning. Files that break this rule are
saved in `.cache/fuzz/`.
"""

import argparse
import gzip
import io
import random
import re
import signal
import sys
import warnings
import zipfile
from pathlib import Path

from bench.ink_files import FILES, scribbles, zipped
from fastsketch.errors import InkError
from fastsketch.formats import read_ink_bytes
from fastsketch.ink.strokes import as_ink

TOKEN = re.compile(rb'"[^"]{0,40}"|-?[\d.]+|\w+|<[^<>]{0,80}>|\[[^][]{0,80}\]|\{[^{}]{0,200}\}')
ODD_TOKENS = (
    *(b"0", b"-1", b"1e308", b"1e999", b"1e-320", b"NaN", b"9" * 400, b"4294967295", b"null", b"true"),
    *(
        b'""',
        b'"x"',
        b'"#b"',
        b'"1e300"',
        b'"0"',
        b'"nan"',
        b'"100%"',
        b"[]",
        b"{}",
        b"[[]]",
        b"",
        b"?",
        b"*",
        b"'",
    ),
    *(
        b'"scale(0)"',
        b'"rotate(1e99 1"',
        b'"M0 0A1e300 1 0 1 1 5 5z"',
        b'"z"',
        b'"C1 2"',
        b"\n",
        b"\xff\xff\xff\x7f",
    ),
)
SECONDS = 2.0


class Hang(BaseException):
    pass


def damaged(data, rng):
    """Damage what is inside a gzip or zip file, mostly, since their checksums catch the rest."""
    if data.startswith(b"\x1f\x8b") and rng.random() < 0.8:
        return gzip.compress(damaged(gzip.decompress(data), rng), 1, mtime=0)
    if data.startswith(b"PK") and rng.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice(list(members))
        return zipped({**members, name: damaged(members[name], rng)})
    for _ in range(rng.choice((1, 1, 2, 4))):
        at, way = rng.randrange(len(data) + 1), rng.random()
        token, other = TOKEN.search(data, at), TOKEN.search(data, rng.randrange(len(data) + 1))
        if way < 0.6 and token:
            new = other[0] if other and way < 0.2 else rng.choice(ODD_TOKENS)
            data = data[: token.start()] + new + data[token.end() :]
        elif way < 0.85:
            data = data[:at] + rng.randbytes(1) + data[at + 1 :]
        elif way < 0.95:
            data = data[:at] + data[max(0, at + rng.randint(-60, 60)) :]
        else:
            data = data[:at]
    return data


def fault(data, name):
    """Return what is wrong with the way in which a file is read, if anything."""

    def interrupt(*_):
        raise Hang(f"no answer in {SECONDS} s")

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        with warnings.catch_warnings(action="error"):
            pages = read_ink_bytes(data, name)
    except InkError as error:
        return None if str(error).startswith(f"{name}: ") and str(error).isprintable() else repr(error)
    except (Exception, Hang) as error:
        return repr(error)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    for page in pages:
        as_ink(page)
    return None


def findings(seeds, runs, seed):
    rng = random.Random(seed)
    for name, original in seeds.items():
        for _ in range(runs):
            data = damaged(original, rng)
            if found := fault(data, name):
                yield name, data, found


def generated_seeds():
    here = Path(__file__).parent / "files"
    return {name: make(scribbles(3, 5)) for name, make in FILES.items()} | {
        file.name: file.read_bytes() for file in sorted(here.iterdir())
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="more files to start from")
    parser.add_argument("--runs", type=int, default=2000, help="for each file")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    seeds = generated_seeds() | {file.name: file.read_bytes() for file in options.files}
    folder, count = Path(".cache/fuzz"), 0
    for count, (name, data, found) in enumerate(findings(seeds, options.runs, options.seed), 1):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{count}-{name}").write_bytes(data)
        print(f"{folder / f'{count}-{name}'}: {found[:200]}")
    print(f"{count} findings in {options.runs * len(seeds):,} runs on {len(seeds)} files")
    return bool(count)


if __name__ == "__main__":
    sys.exit(main())
