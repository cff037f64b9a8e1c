"""The network's peer. PyTorch is fastest on small networks when the folds train as one stack."""

import numpy as np
import torch
from peers import THREADS, Data, Timing, fastest, folds_of, standardised

HIDDEN, BATCH, RATE = (64, 64), 128, 0.001
Layers = list[tuple[torch.Tensor, torch.Tensor]]


def stacked_layers(folds: int, inputs: int) -> Layers:
    """With the starting values of torch.nn.Linear."""

    def uniform(rows: int, columns: int, fan_in: int) -> torch.Tensor:
        return ((2 * torch.rand(folds, rows, columns) - 1) * fan_in**-0.5).requires_grad_()

    sizes = zip((inputs, *HIDDEN), (*HIDDEN, 1), strict=True)
    return [(uniform(before, after, before), uniform(1, after, before)) for before, after in sizes]


def forward(layers: Layers, x: torch.Tensor) -> torch.Tensor:
    for weights, biases in layers[:-1]:
        x = torch.baddbmm(biases, x, weights).relu_()
    return torch.baddbmm(layers[-1][1], x, layers[-1][0])[..., 0]


def validate(data: Data, threads: int) -> float:
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    table = np.column_stack([data.x, data.y])
    pairs = [standardised(table[fit], table[held]) for fit, held in folds_of(data)]
    fit, held = (torch.tensor(np.array(side), dtype=torch.float32) for side in zip(*pairs, strict=True))
    deviations = torch.tensor([data.y[rows].std() for rows, _ in folds_of(data)])
    layers = stacked_layers(len(fit), data.x.shape[1])
    optimiser = torch.optim.Adam([part for layer in layers for part in layer], RATE, fused=True)
    errors = []
    for epoch in range(1, int(max(data.rungs)) + 1):
        for batch in fit[:, torch.randperm(fit.shape[1])].split(BATCH, dim=1):
            optimiser.zero_grad()
            misses = forward(layers, batch[..., :-1]) - batch[..., -1]
            torch.autograd.backward(misses.square().mean(dim=1).sum())
            optimiser.step()
        if epoch in data.rungs:
            with torch.no_grad():
                misses = (forward(layers, held[..., :-1]) - held[..., -1]) * deviations[:, None]
            errors.append(float(misses.square().mean().sqrt()))
    return min(errors)


def pytorch_mlp(data: Data) -> Timing:
    ways = fastest(lambda: validate(data, THREADS)), fastest(lambda: validate(data, 1))
    return min(ways, key=lambda timing: timing.seconds)
