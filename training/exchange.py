"""One round of messages with its gradient. PyTorch multiplies; the rest is fused for speed."""

import numba
import numpy as np
import torch
from numba.extending import intrinsic, overload
from torch import Tensor

from training.layers import TILE


@intrinsic
def _from_bits(typing, bits):  # noqa: ANN001, ANN202
    def build(context, builder, signature, args):  # noqa: ANN001, ANN202
        return builder.bitcast(args[0], context.get_value_type(signature.return_type))

    return (numba.float32 if bits == numba.uint32 else numba.uint32)(bits), build


def _read(value: np.generic) -> np.float32:
    """Widen a float32, or a bfloat16 that is held in a uint16. Only numba calls this."""
    raise NotImplementedError


def _write(row: np.ndarray, column: int, value: np.float32) -> None:
    raise NotImplementedError


@overload(_read, inline="always")
def _read_as(value):  # noqa: ANN001, ANN202
    if value == numba.uint16:
        return lambda value: _from_bits(np.uint32(np.uint32(value) << 16))
    return lambda value: value


@overload(_write, inline="always")
def _write_as(row, column, value):  # noqa: ANN001, ANN202
    def halved(row, column, value):  # noqa: ANN001, ANN202
        row[column] = np.uint32(_from_bits(value) + np.uint32(0x8000)) >> np.uint32(16)

    def whole(row, column, value):  # noqa: ANN001, ANN202
        row[column] = value

    return halved if row.dtype == numba.uint16 else whole


@numba.njit(cache=True, fastmath=True)
def _forward(
    messages: np.ndarray,
    edges: np.ndarray,
    ends: np.ndarray,
    neighbours: np.ndarray,
    updated: np.ndarray,
    heard: np.ndarray,
) -> None:
    """Finish `messages` in place, add them to the edges, and give each node their mean and maximum."""
    degree = len(neighbours) // len(heard)
    zero, share = np.float32(0), np.float32(1 / degree)
    for i in range(len(ends)):
        ours, mean, most = ends[i, :TILE], heard[i, :TILE], heard[i, TILE:]
        for e in range(i * degree, (i + 1) * degree):
            theirs, message, old, new = ends[neighbours[e], TILE:], messages[e], edges[e], updated[e]
            for j in range(TILE):
                _write(message, j, max(_read(message[j]) + ours[j] + theirs[j], zero))
            for j in range(TILE):
                _write(new, j, _read(old[j]) + _read(message[j]))
            for j in range(TILE):
                mean[j] += share * _read(message[j])
            for j in range(TILE):
                most[j] = max(most[j], _read(message[j]))


@numba.njit(cache=True, fastmath=True)
def _backward(
    messages: np.ndarray,
    heard: np.ndarray,
    neighbours: np.ndarray,
    to_edges: np.ndarray,
    to_heard: np.ndarray,
    slopes: np.ndarray,
    to_ends: np.ndarray,
) -> None:
    degree = len(neighbours) // len(heard)
    zero, share, slope = np.float32(0), np.float32(1 / degree), np.empty(TILE, np.float32)
    for i in range(len(heard)):
        ours, most, to_mean, to_most = (
            to_ends[i, :TILE],
            heard[i, TILE:],
            to_heard[i, :TILE],
            to_heard[i, TILE:],
        )
        for e in range(i * degree, (i + 1) * degree):
            theirs, message, to_edge, out = to_ends[neighbours[e], TILE:], messages[e], to_edges[e], slopes[e]
            for j in range(TILE):
                sent = _read(message[j])
                total = _read(to_edge[j]) + share * to_mean[j] + to_most[j] * np.float32(sent == most[j])
                slope[j] = total * np.float32(sent > zero)
            for j in range(TILE):
                _write(out, j, slope[j])
            for j in range(TILE):
                ours[j] += slope[j]
            for j in range(TILE):
                theirs[j] += slope[j]


def _arrays(*tensors: Tensor) -> list[np.ndarray]:
    return [
        (t.view(torch.uint16) if t.dtype == torch.bfloat16 else t).numpy()
        for t in (tensor.detach().contiguous() for tensor in tensors)
    ]


class Exchange(torch.autograd.Function):
    """From the edges, their weights and what each node offers to the new edges and what each node heard."""

    @staticmethod
    def forward(
        ctx: torch.autograd.function.FunctionCtx,
        edges: Tensor,
        weights: Tensor,
        ends: Tensor,
        neighbours: Tensor,
    ) -> tuple[Tensor, Tensor]:
        messages, updated, heard = edges @ weights.T, torch.empty_like(edges), torch.zeros_like(ends)
        _forward(*_arrays(messages, edges, ends, neighbours, updated, heard))
        ctx.save_for_backward(edges, weights, neighbours, messages, heard)
        return updated, heard

    @staticmethod
    def backward(
        ctx: torch.autograd.function.FunctionCtx, to_edges: Tensor, to_heard: Tensor
    ) -> tuple[Tensor | None, ...]:
        edges, weights, neighbours, messages, heard = ctx.saved_tensors
        slopes, to_ends = torch.empty_like(messages), torch.zeros_like(heard)
        _backward(*_arrays(messages, heard, neighbours, to_edges, to_heard, slopes, to_ends))
        return torch.addmm(to_edges, slopes, weights), slopes.T @ edges, to_ends, None
