"""The log of actions. It holds their effects, not their causes, so no later model can reread them."""

from typing import NamedTuple

from fastsketch.live.state import Patch, State

CONVERSIONS = ("convert", "beautify", "edit")


class Step(NamedTuple):
    action: str
    patch: Patch


class Log:
    def __init__(self) -> None:
        self.done: list[Step] = []
        """Oldest first; each patch takes its action back."""
        self.undone: list[Step] = []
        """The next to redo is last; each patch does its action again."""

    def next(self, operation: str) -> Step | None:
        """Return the step that an `undo` or a `redo` would apply."""
        steps = self.done if operation == "undo" else self.undone
        return steps[-1] if steps else None

    def record(self, operation: str, step: Step) -> None:
        """Note a `do`, `undo` or `redo` that has been applied, with the step that takes it back."""
        if operation == "undo":
            self.done.pop()
            self.undone.append(step)
            return
        if operation == "redo":
            self.undone.pop()
        else:
            self.undone.clear()
        self.done.append(step)

    def drop(self, keep: int) -> None:
        del self.done[: max(len(self.done) - keep, 0)]
        self.undone.clear()

    def restored(self, state: State) -> set[int]:
        """Return the strokes whose conversion was undone, as the steps that wait for a redo show."""
        return {
            id
            for action, patch in self.undone
            for id, drawn in patch.strokes.items()
            if (action in CONVERSIONS or (drawn and drawn.role == "restored"))
            and id in state.strokes
            and state.strokes[id].role == "ink"
        }

    def forwards(self, state: State, scratch: State) -> list[Step]:
        """Return the steps that lead from an empty page to `state`, working them out on `scratch`."""
        scratch.apply(state.values_for())
        steps = []
        for action, patch in reversed(self.done):
            steps.append(Step(action, scratch.values_for(patch)))
            scratch.apply(patch)
            scratch.settle()
        if scratch.strokes or scratch.lessons:
            steps.append(Step("open", scratch.values_for()))
        return steps[::-1]
