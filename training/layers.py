"""Lay trained layers out for the compiled kernels."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

TILE = 48


def stacked(weight: Tensor, bias: Tensor | None) -> Tensor:
    """Return the weights by input, then a row of biases, in whole tiles of outputs."""
    rows = weight.T if bias is None else torch.cat([weight.T, bias[None]])
    return functional.pad(rows, (0, -len(weight) % TILE))


def packed(layer: nn.Linear) -> np.ndarray:
    return stacked(layer.weight, layer.bias).detach().numpy().astype(np.float16, order="C")
