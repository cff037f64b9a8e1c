"""Time each ladder beside its peers: same table, folds, rungs and threads, with file reading left out.

Usage: python speed.py BUILD_FOLDER [NAME]...
Exits 1 if a ladder is under twice as fast as its fastest peer.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas
import peers
import polars
from peers import Array, Data, Peer, Timing
from torch_peer import pytorch_mlp

Rule = Callable[[Array], Array]


def wave(x: Array) -> Array:
    return np.asarray(np.sin(5 * x[:, 0]))


def sparse_plane(x: Array) -> Array:
    return np.asarray(x[:, :20] @ np.cos(np.arange(20)))


def friedman(x: Array) -> Array:
    return np.asarray(2 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 2 * x[:, 2] ** 2 + x[:, 3] + x[:, 4] / 2)


def spaced(most: float, least: float, count: int) -> list[float]:
    return [float(f"{value:.4g}") for value in np.geomspace(most, least, count)]


@dataclass(frozen=True)
class Case:
    name: str
    shape: tuple[int, int]
    rule: Rule
    model: str  # with {} for the rungs
    rungs: Sequence[float]
    goal: float
    rivals: dict[str, Peer]
    baselines: dict[str, Peer] = field(default_factory=dict)  # code written to share work as fitladder does
    classes: bool = False


ROUNDS = range(10, 301, 10)
RIDGE = {"glmnet": peers.glmnet(0)}
LASSO = {"glmnet": peers.glmnet(1), "LassoCV": peers.lasso_cv}
BOOST = {"LightGBM": peers.lightgbm_boost}
CASES = [
    Case(
        "poly",
        (10**6, 1),
        wave,
        "poly:degree={}",
        range(16),
        100,
        {"NumPy loop": peers.numpy_polyfit},
        {"NumPy, sharing work": peers.numpy_shared_poly},
    ),
    Case(
        "ridge",
        (10**5, 100),
        sparse_plane,
        "ridge:lambda={}",
        spaced(100, 1e-4, 100),
        20,
        RIDGE,
        {"NumPy, sharing work": peers.numpy_shared_ridge},
    ),
    Case("ridge", (500, 5000), sparse_plane, "ridge:lambda={}", spaced(1000, 0.1, 100), 10, RIDGE),
    Case("lasso", (10**5, 100), sparse_plane, "lasso:lambda={}", spaced(0.6, 6e-4, 100), 8, LASSO),
    Case(
        "lasso",
        (500, 5000),
        sparse_plane,
        "lasso:lambda={}",
        spaced(0.6, 6e-3, 100),
        2,
        {"glmnet": LASSO["glmnet"]},
    ),
    Case(
        "logistic",
        (50000, 50),
        sparse_plane,
        "ridge:lambda={}",
        spaced(10, 1e-5, 30),
        5,
        RIDGE | {"scikit-learn": peers.sklearn_logistic},
        classes=True,
    ),
    Case(
        "spline",
        (50000, 10),
        friedman,
        "spline:smooth={}",
        spaced(1000, 0.001, 20),
        2,
        {"scikit-learn": peers.sklearn_spline},
    ),
    Case(
        "knn", (20000, 16), friedman, "knn:k={}", range(10, 201, 10), 8, {"scikit-learn": peers.sklearn_knn}
    ),
    Case(
        "tree", (10**5, 20), friedman, "tree:depth={}", range(1, 17), 8, {"scikit-learn": peers.sklearn_tree}
    ),
    Case(
        "forest",
        (5000, 20),
        friedman,
        "forest:depth={},columns=0.35",
        range(2, 25, 2),
        2,
        {"scikit-learn": peers.sklearn_forest},
    ),
    Case("boost", (2000, 20), friedman, "boost:rounds={}", ROUNDS, 4, BOOST),
    Case("boost", (10**5, 20), friedman, "boost:rounds={}", ROUNDS, 2.5, BOOST),
    Case(
        "mlp",
        (20000, 20),
        friedman,
        "mlp:layers=64x64,batch=128,rate=0.001,epochs={}",
        [5, 10, 20],
        4,
        {"PyTorch, stacked": pytorch_mlp},
    ),
]


def write_table(path: Path, shape: tuple[int, int], rule: Rule, classes: bool) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, shape).round(6)
    y = (
        (rule(x) + rng.logistic(size=len(x)) > 0) * 1.0
        if classes
        else (rule(x) + rng.normal(0, 0.5, len(x))).round(6)
    )
    names = [f"x{column}" for column in range(shape[1])]
    polars.DataFrame(np.column_stack([x, y]), [*names, "y"], orient="row").write_csv(path, float_precision=6)
    return x, y


def time_fitladder(build: Path, table: Path, model: str, metric: str) -> tuple[float, Timing]:
    """The seconds to read the table, and the ladder's timing: each the fastest of three."""
    command = [str(word) for word in (build / "bench/time-ladder", table, model, metric, peers.THREADS)]
    reading, fitting, error = np.min(
        [np.array(subprocess.check_output(command).split(), float) for _ in range(3)], axis=0
    )
    return reading, Timing(fitting, error)


def folds_used(build: Path, table: Path) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(word) for word in (build / "fitladder", "ladder", table, "--out", Path(folder, "run"))]
        subprocess.check_output([*command, "--target=y", "--model=constant", "--test=0", "--repeats=1"])
        held_out = polars.read_csv(Path(folder, "run/predictions.csv"), columns=["line", "fold"])
    return np.asarray(held_out.sort("line")["fold"])


def print_row(*cells: object) -> None:
    print("{:<9}{:>14}  {:<20}{:>8}{:>10}{:>8}{:>6}{:>10}{:>10}".format(*cells), flush=True)


def compare(name: str, shape: tuple[int, int], peer: str, theirs: Timing, ours: Timing, goal: float) -> float:
    ratio = theirs.seconds / ours.seconds
    errors = [f"{timing.error:.5f}" if timing.error else "" for timing in (theirs, ours)]
    print_row(
        name,
        "{:,} x {:,}".format(*shape),
        peer,
        f"{theirs.seconds:.3f}",
        f"{ours.seconds:.3f}",
        f"{ratio:.1f}x",
        f"{goal:g}x",
        *errors,
    )
    return ratio


def run_case(build: Path, table: Path, case: Case) -> float:
    x, y = write_table(table, case.shape, case.rule, case.classes)
    data = Data(x, y, folds_used(build, table), case.rungs, case.classes)
    model = case.model.format("/".join(map(str, case.rungs)))
    _, ours = time_fitladder(build, table, model, "logloss" if case.classes else "rmse")
    timings = {name: peer(data) for name, peer in case.rivals.items()}
    name = min(timings, key=lambda rival: timings[rival].seconds)
    ratio = compare(case.name, case.shape, name, timings[name], ours, case.goal)
    for name, baseline in case.baselines.items():
        compare(case.name, case.shape, name, baseline(data), ours, 1)
    return ratio


def run_reading(build: Path, table: Path) -> None:
    shape = (10**6, 20)
    write_table(table, shape, friedman, False)
    ours = Timing(time_fitladder(build, table, "constant", "rmse")[0], 0)
    compare("read", shape, "pandas", peers.fastest(lambda: 0 * len(pandas.read_csv(table))), ours, 2)
    compare("read", shape, "polars", peers.fastest(lambda: 0 * len(polars.read_csv(table))), ours, 1)


def main(build: Path, names: list[str]) -> int:
    print(f"5 folds, {peers.THREADS} threads. Errors are the best rung's held-out RMSE or log loss.")
    print_row(
        "ladder", "table", "fastest peer", "peer s", "fitladder", "ratio", "goal", "peer err", "our err"
    )
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        ratios = [run_case(build, table, case) for case in CASES if not names or case.name in names]
        if not names or "read" in names:
            run_reading(build, table)
    return 1 if min(ratios, default=2) < 2 else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
