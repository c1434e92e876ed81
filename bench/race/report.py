"""The race's table and plot."""

from itertools import groupby
from pathlib import Path

from bench.race.peers import PEERS
from bench.race.timing import Heat


def figure(value: float | None) -> str:
    if value is None:
        return "wrong answer"
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def table(heats: list[Heat], guests: list[str]) -> str:
    header = ["Kernel", "Size", "fastsketch, µs", "Fastest peer", "Its time, µs", "Speed-up", "Target"]
    rows = [[*header, *(f"{guest}, µs" for guest in guests)]]
    rows.append(["---", "---:", "---:", "---", *["---:"] * (3 + len(guests))])
    for event, size, times in heats:
        peer = min(
            (entry.name for entry in PEERS[event.kernel]), key=lambda name: times[name] or float("inf")
        )
        ours, theirs = times["fastsketch"], times[peer]
        ratio = theirs / ours if ours and theirs else 0
        rows.append(
            [f"`{event.kernel}`", f"{size:,}", figure(ours), peer, figure(theirs)]
            + [f"{ratio:.1f}x" if ratio >= 1 else f"{ratio:.2f}x" if ratio else ""]
            + [f"{event.target:g}x" + (", **missed**" if 0 < ratio < event.target else "")]
            + [figure(times[guest]) if guest in times else "" for guest in guests]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def plot(heats: list[Heat], path: Path) -> None:
    from matplotlib.figure import Figure

    events = [list(group) for _, group in groupby(heats, lambda heat: heat.event.kernel)]
    columns = min(len(events), 4)
    rows = -(-len(events) // columns)
    page = Figure(figsize=(3.6 * columns, 3.2 * rows), layout="constrained")
    for place, group in enumerate(events, 1):
        event = group[0].event
        axes = page.add_subplot(
            rows, columns, place, title=event.kernel, xlabel=event.unit, ylabel="µs a call"
        )
        for name in group[0].microseconds:
            times = [heat.microseconds[name] or float("nan") for heat in group]
            axes.loglog([heat.size for heat in group], times, "o-", label=name)
        axes.set_xticks(list(event.counts), [f"{size:,}" for size in event.counts])
        axes.set_xticks([], minor=True)
        axes.legend(fontsize="small")
    path.parent.mkdir(parents=True, exist_ok=True)
    page.savefig(path, dpi=110)
