"""The reader's network in PyTorch. `fastsketch.text.network` runs the same one."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from fastsketch.text.alphabet import BLANK
from fastsketch.text.network import CONVOLUTIONS
from training.layers import stacked

FEATURES = 32
WIDTHS = (96, 144, 144, 144)
MEMORY = 96


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        sizes = zip(CONVOLUTIONS, (FEATURES, *WIDTHS), WIDTHS, strict=False)
        # As matrix products: on a CPU they are quicker than Conv1d.
        self.convolutions = nn.ModuleList(nn.Linear(window * a, b) for (window, _), a, b in sizes)
        self.memories = nn.ModuleList(
            nn.LSTM(inputs, MEMORY, bidirectional=True, batch_first=True)
            for inputs in (WIDTHS[-1], 2 * MEMORY)
        )
        self.output = nn.Linear(2 * MEMORY, BLANK + 1)

    def forward(self, x: Tensor) -> Tensor:
        for layer, (window, stride) in zip(self.convolutions, CONVOLUTIONS, strict=True):
            pad, length = (window - stride) // 2, x.shape[1]
            padded = functional.pad(x, (0, 0, pad, pad)).reshape(len(x), (length + 2 * pad) // stride, -1)
            windows = torch.cat([padded[:, i : i + length // stride] for i in range(window // stride)], dim=2)
            x = layer(windows).relu() + x if stride == 1 else layer(windows).relu()
        for memory in self.memories:
            x = memory(self.drop(x))[0]
        return self.output(self.drop(x)).float()

    def drop(self, x: Tensor) -> Tensor:
        """Drop whole channels, which takes far fewer random numbers than dropping single values."""
        return x * functional.dropout(x.new_ones(len(x), 1, x.shape[2]), 0.12) if self.training else x

    def arrays(self) -> dict[str, NDArray[np.float16]]:
        """Return the weights under the names and in the layout that the package reads."""
        arrays = {"output": stacked(self.output.weight, self.output.bias)}
        for i, layer in enumerate(self.convolutions):
            arrays[f"convolution{i}"] = stacked(layer.weight, layer.bias)
        for i, memory in enumerate(self.memories):
            inputs, states, bias, other_bias = map(torch.stack, zip(*memory.all_weights, strict=True))
            arrays[f"memory{i}"] = stacked(inputs.flatten(0, 1), (bias + other_bias).flatten())
            arrays[f"state{i}"] = states.transpose(1, 2)
        return {name: array.detach().numpy().astype(np.float16, order="C") for name, array in arrays.items()}
