"""The PyTorch twin of `fastsketch.symbols.network.Network`, and the loop that trains it."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from fastsketch.symbols.network import CONVOLUTIONS


class SymbolNetwork(nn.Module):
    def __init__(self, extras: int, hidden: int, outputs: int) -> None:
        super().__init__()
        channels = [5, *(width for width, _, _ in CONVOLUTIONS)]
        self.convolutions = nn.ModuleList(
            nn.Conv2d(inputs, width, kernel, step, 1, bias=False)
            for inputs, (width, kernel, step) in zip(channels, CONVOLUTIONS, strict=False)
        )
        self.norms = nn.ModuleList([*map(nn.BatchNorm2d, channels[1:]), nn.BatchNorm1d(hidden)])
        self.hidden = nn.Linear(9 * channels[-1] + extras, hidden, bias=False)
        self.output = nn.Linear(hidden, outputs)
        self.to(memory_format=torch.channels_last)

    def forward(self, images: np.ndarray, extras: np.ndarray | None = None) -> torch.Tensor:
        cells = torch.from_numpy(images).view(-1, 5, 24, 24)
        with torch.autocast("cpu", torch.bfloat16):
            cells = cells.to(torch.bfloat16, memory_format=torch.channels_last)
            for convolution, norm in zip(self.convolutions, self.norms, strict=False):
                cells = norm(convolution(cells)).relu_()
            seen = cells.permute(0, 2, 3, 1).flatten(1)
            if extras is not None:
                seen = torch.cat([seen, torch.from_numpy(extras).bfloat16()], 1)
            return self.output(self.norms[-1](self.hidden(seen)).relu_()).float()

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        """Return the weights as `Network` takes them, with each batch norm folded in."""
        layers = {"output": (self.output.weight.T, self.output.bias)}
        for k, (layer, norm) in enumerate(zip([*self.convolutions, self.hidden], self.norms, strict=True)):
            gain = norm.weight / (norm.running_var + norm.eps).sqrt()
            bias = norm.bias - gain * norm.running_mean
            if layer is self.hidden:
                layers["hidden"] = (layer.weight.T * gain, bias)
            else:
                blocks = (layer.weight * gain[:, None, None, None]).unflatten(0, (-1, 32))
                layers[f"conv{k}"] = (blocks.permute(0, 3, 4, 2, 1), bias)
        return {
            f"{name}_{part}": np.ascontiguousarray(values.detach().numpy(), dtype=np.float16)
            for name, layer in layers.items()
            for part, values in zip(("weights", "bias"), layer, strict=True)
        }


def train(network: SymbolNetwork, next_loss: Callable[[], torch.Tensor], steps: int) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps, pct_start=0.12)
    losses = []
    for step in range(1, steps + 1):
        loss = next_loss()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % max(steps // 10, 1) == 0:
            print(f"step {step}: loss {np.mean(losses):.3f}", flush=True)
            losses.clear()
