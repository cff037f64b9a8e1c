"""Measure `fitladder log` on real logs, labelled histories, and simulated and trained runs.

Usage: python3 logs.py PROGRAM     The public data is found at FITLADDER_SHARED (default ../shared).
"""

import csv
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class History:
    path: Path
    overfit: bool

    def losses(self) -> list[float]:
        with self.path.open() as file:
            return [float(row["val_loss"]) for row in csv.DictReader(file)]


def runs_of(program: str, *words: object) -> Any:
    return json.loads(subprocess.check_output([program, "log", *map(str, words), "--json"]))["runs"]


def disagreement(entry: dict[str, Any], runs: Any) -> str:
    """How a reading differs from the index, if it does."""
    validation = runs[-1]["validation_series"]
    if (runs[-1]["train_series"], validation) != (entry["train_series"], entry["val_series"]):
        return f"took {runs[-1]['train_series']} and {validation}"
    if validation is None:
        return ""
    end, sign = ("max", -1) if entry.get("higher_is_better") else ("min", 1)
    best = min((run["best"] for run in runs), key=lambda point: sign * point["value"])
    same = math.isclose(best["value"], entry[f"{end}_val"]) and best["step"] == entry[f"{end}_val_at"]
    return "" if same else f"best {best['value']} at {best['step']}"


def measure_reading(program: str, folder: Path) -> None:
    index = json.loads((folder / "index.json").read_text())
    differences = [(entry, disagreement(entry, runs_of(program, folder / entry["path"]))) for entry in index]
    print(f"Real logs: {sum(not how for _, how in differences)} of {len(index)} match the index exactly")
    for entry, how in differences:
        if how:
            print(f"  {entry['path']}: {how}\n      quirks: {'; '.join(entry['quirks'])}")


def macro_f1(pairs: list[tuple[bool, bool]]) -> float:
    wrong = sum(truth != said for truth, said in pairs)
    rights = [pairs.count((label, label)) for label in (False, True)]
    return statistics.mean(2 * right / (2 * right + wrong) for right in rights)


def patience_stop(losses: list[float], patience: int) -> int | None:
    best = 0
    for epoch, loss in enumerate(losses):
        best = epoch if loss < losses[best] else best
        if epoch - best >= patience:
            return epoch
    return None


def print_stops(rule: str, curves: list[list[float]], stops: list[int | None]) -> None:
    """A run that is never stopped counts as stopped at its end."""
    kept, delays = [], []
    for losses, stop in zip(curves, stops, strict=True):
        seen = losses if stop is None else losses[: stop + 1]
        kept.append(min(seen) <= 1.005 * min(losses))
        delays.append(len(seen) - 1 - seen.index(min(seen)))
    print(
        f"  {rule:12} keeps a loss within 0.5% of the best in {statistics.mean(kept):.1%} of overfit runs, "
        f"a median of {statistics.median(delays):g} epochs after the best seen"
    )


def compare_stops(curves: list[list[float]], stops: list[int | None]) -> None:
    print_stops("stop_at", curves, stops)
    for patience in (20, 60):
        print_stops(f"patience {patience}", curves, [patience_stop(losses, patience) for losses in curves])


def measure_histories(program: str, title: str, histories: list[History]) -> None:
    runs = runs_of(program, *(history.path for history in histories))
    pairs = [
        (history.overfit, run["verdict"] == "overfit") for history, run in zip(histories, runs, strict=True)
    ]
    print(
        f"{title}: macro F1 {macro_f1(pairs):.3f} on {len(pairs)} runs; "
        f"{pairs.count((True, False))} missed, {pairs.count((False, True))} false alarms"
    )
    curves = [history.losses() for history in histories if history.overfit]
    compare_stops(curves, [run["stop_at"] for run, (truth, _) in zip(runs, pairs, strict=True) if truth])


def simulate(path: Path, seed: int) -> History:
    """A loss that settles above its floor by an amount, and with a noise, that both shrink with the rate."""
    chance = random.Random(seed)
    epochs, overfit = chance.randrange(200, 501), seed % 3 > 0
    drops = [epochs * share for share in chance.choice([(0.5, 0.75), (0.3, 0.6, 0.8), (1 / 3, 2 / 3)])]
    excess, noise, memory = chance.uniform(0.1, 0.8), chance.uniform(0.05, 0.25), chance.uniform(0, 0.6)
    rise = chance.uniform(0.1, 1) if overfit else chance.uniform(-0.05, 0.01)
    pace, creep, settling = chance.uniform(10, 100), chance.uniform(0, 0.15), chance.uniform(4, 20)
    heat, wander, lines = 1.0, 0.0, ["epoch,loss,val_loss"]
    for epoch in range(epochs):
        heat += (0.15 ** sum(epoch >= drop for drop in drops) - heat) / 2
        wander = memory * wander + math.sqrt(1 - memory**2) * chance.gauss(0, 1)
        level = 1 + 2 * math.exp(-epoch / settling) + excess * heat
        memorised = 1 - math.exp(-max(epoch - drops[0], 0) / pace)
        early_creep = max(rise, 0) * creep * min(epoch / drops[0], 1) * heat
        jitter = (0.003 + noise * excess * heat) * 2.5 * (math.exp(0.4 * wander) - 1)
        lines.append(f"{epoch},{level - 0.6 * memorised},{level + rise * memorised + early_creep + jitter}")
    path.write_text("\n".join(lines) + "\n")
    return History(path, overfit)


def trained(program: str, seed: int) -> Any:
    """A network on few rows, at a steady rate or at one that drops as it goes."""
    table = Path(__file__).parents[1] / "examples/synthetic/houses.csv"
    model = "mlp:layers=64x64,batch=32," + ("epochs=auto" if seed % 2 else "epochs=300,rate=0.003")
    options = ["--target=price", "--split=20/80", f"--seed={seed}", f"--model={model}", "--no-save", "--json"]
    return json.loads(subprocess.check_output([program, "train", table, *options]))["traces"][0]


def measure_own_trainer(program: str, folder: Path) -> None:
    paths = [folder / f"{seed}.json" for seed in range(24)]
    for seed, path in enumerate(paths):
        trace = trained(program, seed)
        path.write_text(json.dumps({"loss": trace["loss"], "val_loss": trace["validation"]}))
    runs = [run for run in runs_of(program, *paths) if run["verdict"] == "overfit"]
    print(f"Curves from `fitladder train`, which have no labels: {len(runs)} of {len(paths)} judged overfit")
    compare_stops([run["validation"]["values"] for run in runs], [run["stop_at"] for run in runs])


def main() -> None:
    program, data = sys.argv[1], Path(os.environ.get("FITLADDER_SHARED", "../shared")) / "data"
    with tempfile.TemporaryDirectory() as folder:
        simulated = [simulate(Path(folder) / f"{seed}.csv", seed) for seed in range(300)]
        measure_histories(program, "Simulated runs with rate drops", simulated)
        measure_own_trainer(program, Path(folder))
    if not data.is_dir():
        print("Real logs are skipped: the public data is not at FITLADDER_SHARED (default ../shared)")
        return
    with (data / "histories/labels.csv").open() as file:
        labelled = [
            History(data / "histories" / row["file"], row["label"] == "overfit")
            for row in csv.DictReader(file)
        ]
    measure_histories(program, "Labelled histories", labelled)
    measure_reading(program, data / "logs")


if __name__ == "__main__":
    main()
