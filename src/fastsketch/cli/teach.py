"""`fastsketch teach`: make a domain file from ink files of examples."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fastsketch.cli.inputs import domain_named
from fastsketch.domains.domain import Domain
from fastsketch.errors import InkError
from fastsketch.formats import read_ink, readable_suffixes
from fastsketch.ink.strokes import Point, Stroke
from fastsketch.symbols.sampling import box_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="a file or folder named after each symbol; drawings that stand apart are separate examples",
    )
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="the domain file to write, such as gates.json"
    )
    parser.add_argument("--name", help="the domain's name (default: that of the output file)")
    parser.add_argument(
        "--base", metavar="DOMAIN", help="a built-in domain or a domain file to add the symbols to"
    )
    parser.add_argument(
        "--pin",
        action="append",
        default=[],
        type=_pin,
        metavar="LABEL:NAME=X,Y",
        help="a pin on the first example, whose box runs from 0,0 at top left to 1,1; one for each pin",
    )
    parser.add_argument(
        "--spice",
        action="append",
        default=[],
        metavar="LABEL=LINE",
        help="a symbol's netlist line, such as 'lamp=R{name} {a} {b} 12'",
    )


def _pin(text: str) -> tuple[str, str, Point]:
    names, _, place = text.rpartition("=")
    label, _, name = names.rpartition(":")
    try:
        x, y = map(float, place.split(","))
    except ValueError:
        label = ""
    if not (label and name):
        raise argparse.ArgumentTypeError(f"{text!r} is not a label, a name and a place, as in lamp:a=0,0.5")
    return label, name, (x, y)


def run(args: argparse.Namespace) -> int:
    examples: dict[str, list[list[Stroke]]] = {}
    for path in args.paths:
        for file in _files(path, args.output):
            drawings = [drawing for page in read_ink(file) for drawing in _apart([s for s in page if len(s)])]
            if not drawings:
                raise InkError(f"{file} has no pen ink")
            examples.setdefault(path.resolve().name if path.is_dir() else path.stem, []).extend(drawings)
    pins: dict[str, dict[str, Point]] = {}
    for label, name, place in args.pin:
        if label not in examples:
            raise InkError(f"--pin names {label!r}; the symbols are {', '.join(examples)}")
        low, high = box_of(examples[label][0])
        pins.setdefault(label, {})[name] = tuple(low + (high - low) * place)
    if not all("=" in setting for setting in args.spice):
        raise InkError("--spice takes a label and a line, as in 'lamp=R{name} {a} {b} 12'")
    spice = dict(setting.split("=", 1) for setting in args.spice)
    base = domain_named(args.base) if args.base else None
    domain = Domain.learn(args.name or args.output.stem, examples, base=base, pins=pins, spice=spice)
    _check_output(args.output)
    domain.prepare().save(args.output)
    for label, drawings in examples.items():
        print(f"{label}: {len(drawings)} example{'s' * (len(drawings) != 1)}")
    print(f"Wrote {args.output}. Use it with --domain {args.output}")
    return 0


def _files(path: Path, output: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        f
        for f in sorted(path.iterdir())
        if f.suffix.lower() in readable_suffixes() and not f.name.startswith(".")
    ]
    if not (files := [file for file in files if file.resolve() != output.resolve()]):
        raise InkError(f"{path} holds no ink files; give a file or a folder of files for each symbol")
    return files


def _check_output(path: Path) -> None:
    """An ink file also ends in .json, and must not be lost to a slip."""
    if path.exists():
        try:
            Domain.load(path)
        except InkError as error:
            raise InkError(f"{error}; it is left as it is, so choose another output") from None
    elif not path.parent.is_dir():
        raise InkError(f"{path}: there is no folder {path.parent}")


def _apart(strokes: list[Stroke]) -> Iterator[list[Stroke]]:
    """Group the strokes into drawings: a gap of over half the larger one's size parts two of them."""
    if len(strokes) > 2000:
        raise InkError(f"a page of examples has {len(strokes):,} strokes; the limit is 2,000")
    groups = [[index] for index in range(len(strokes))]
    boxes = np.array([np.concatenate(box_of([stroke])) for stroke in strokes])
    at = 0
    while at < len(groups):
        low, high = boxes[:, :2], boxes[:, 2:]
        sizes = (high - low).max(axis=1)
        near = np.maximum(low - high[at], low[at] - high).max(axis=1) <= 0.5 * np.maximum(sizes, sizes[at])
        if near.sum() == 1:
            at += 1
            continue
        merged = sorted(index for k in np.flatnonzero(near) for index in groups[k])
        at -= int(near[:at].sum())
        groups = [group for group, is_near in zip(groups, near, strict=True) if not is_near]
        groups.insert(at, merged)
        boxes = np.insert(
            boxes[~near], at, np.concatenate([low[near].min(axis=0), high[near].max(axis=0)]), axis=0
        )
    for group in sorted(groups):
        yield [strokes[index] for index in group]
