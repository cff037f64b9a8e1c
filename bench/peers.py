"""The same ladders in other libraries, on the same folds, each using the cores in its faster way."""

import os
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray
from sklearn import ensemble, linear_model, neighbors, preprocessing, tree
from threadpoolctl import threadpool_limits

Array = NDArray[Any]
THREADS = len(os.sched_getaffinity(0))
LONG_SECONDS = 3  # a run this long is steady enough to be timed once


@dataclass(frozen=True)
class Data:
    x: Array
    y: Array
    fold: Array
    rungs: Sequence[float]
    classes: bool


@dataclass(frozen=True)
class Timing:
    seconds: float
    error: float


Peer = Callable[[Data], Timing]
# (fitting x, fitting y, held-out x, rungs, threads) -> predictions[rung, held-out row]
FoldFit = Callable[[Array, Array, Array, Sequence[float], int], Array]


def fastest(work: Callable[[], float]) -> Timing:
    timings: list[Timing] = []
    while len(timings) < 3 and sum(timing.seconds for timing in timings) < LONG_SECONDS:
        start = time.perf_counter()
        error = work()
        timings.append(Timing(time.perf_counter() - start, error))
    return min(timings, key=lambda timing: timing.seconds)


def by_folds(fit: FoldFit) -> Peer:
    def validate(data: Data, at_once: int) -> float:
        def losses(fold: int) -> Array:
            held = data.fold == fold
            p, y = (
                fit(data.x[~held], data.y[~held], data.x[held], data.rungs, THREADS // at_once),
                data.y[held],
            )
            return np.asarray(
                (-np.log(np.where(y > 0, p, 1 - p)) if data.classes else (p - y) ** 2).sum(axis=1)
            )

        with threadpool_limits(THREADS // at_once), ThreadPoolExecutor(at_once) as pool:
            best = float(np.sum(list(pool.map(losses, np.unique(data.fold))), axis=0).min()) / len(data.y)
        return best if data.classes else float(np.sqrt(best))

    def peer(data: Data) -> Timing:
        warnings.simplefilter("ignore")
        ways = fastest(lambda: validate(data, THREADS)), fastest(lambda: validate(data, 1))
        return min(ways, key=lambda timing: timing.seconds)

    return peer


def glmnet(mix: float) -> Peer:
    def peer(data: Data) -> Timing:
        with tempfile.TemporaryDirectory() as folder:
            for name, values in (("x", data.x), ("y", data.y), ("fold", data.fold), ("lambda", data.rungs)):
                np.asarray(values, float).tofile(Path(folder, name))
            words = [Path(__file__).with_name("glmnet.R"), folder, len(data.y)]
            words += ["binomial" if data.classes else "gaussian", mix, THREADS]
            printed = subprocess.check_output(
                ["Rscript", *map(str, words)], env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            )
        return Timing(*map(float, printed.split()))

    return peer


def standardised(x: Array, new: Array) -> tuple[Array, Array]:
    mean, deviation = x.mean(axis=0), x.std(axis=0)
    return (x - mean) / deviation, (new - mean) / deviation


@by_folds
def numpy_polyfit(x: Array, y: Array, new: Array, rungs: Sequence[float], _: int) -> Array:
    return np.array([np.polynomial.Chebyshev.fit(x[:, 0], y, int(degree))(new[:, 0]) for degree in rungs])


def numpy_shared_poly(data: Data) -> Timing:
    def work() -> float:
        terms = len(data.rungs)
        parts = [data.fold == fold for fold in np.unique(data.fold)]
        blocks = [
            np.vstack([np.polynomial.chebyshev.chebvander(data.x[part, 0], terms - 1).T, data.y[part]])
            for part in parts
        ]
        grams = [block @ block.T for block in blocks]
        losses = np.zeros(terms)
        for held in grams:
            gram = sum(grams) - held
            for size in range(1, terms + 1):
                weights = np.r_[
                    np.linalg.solve(gram[:size, :size], gram[:size, -1]), np.zeros(terms - size), -1
                ]
                losses[size - 1] += weights @ held @ weights
        return float(np.sqrt(losses.min() / len(data.y)))

    return fastest(work)


def numpy_shared_ridge(data: Data) -> Timing:
    def work() -> float:
        table = np.column_stack([data.x, np.ones(len(data.y)), data.y])
        grams = [block.T @ block for block in (table[data.fold == fold] for fold in np.unique(data.fold))]
        losses = np.zeros(len(data.rungs))
        for held in grams:
            moments = (sum(grams) - held) / (len(data.y) - held[-2, -2])
            means = moments[-2]
            covariance = moments - np.outer(means, means)
            scale = np.sqrt(np.diag(covariance)[:-2])
            values, vectors = np.linalg.eigh(covariance[:-2, :-2] / np.outer(scale, scale))
            shrunk = (vectors.T @ (covariance[:-2, -1] / scale))[:, None] / np.add.outer(values, data.rungs)
            slopes = vectors @ shrunk / scale[:, None]
            weights = np.vstack([slopes, means[-1] - means[:-2] @ slopes, -np.ones(len(data.rungs))])
            losses += ((held @ weights) * weights).sum(axis=0)
        return float(np.sqrt(losses.min() / len(data.y)))

    return fastest(work)


def folds_of(data: Data) -> list[tuple[Array, Array]]:
    return [(np.flatnonzero(data.fold != k), np.flatnonzero(data.fold == k)) for k in np.unique(data.fold)]


def lasso_cv(data: Data) -> Timing:
    def work(jobs: int) -> float:
        with threadpool_limits(THREADS // jobs):
            model = linear_model.LassoCV(alphas=data.rungs, cv=folds_of(data), n_jobs=jobs)
            return float(np.sqrt(model.fit(preprocessing.scale(data.x), data.y).mse_path_.mean(axis=1).min()))

    return min(fastest(lambda: work(1)), fastest(lambda: work(THREADS)), key=lambda timing: timing.seconds)


@by_folds
def sklearn_logistic(x: Array, y: Array, new: Array, rungs: Sequence[float], _: int) -> Array:
    x, new = standardised(x, new)
    model = linear_model.LogisticRegression(warm_start=True)
    return np.array(
        [model.set_params(C=1 / (penalty * len(y))).fit(x, y).predict_proba(new)[:, 1] for penalty in rungs]
    )


@by_folds
def sklearn_spline(x: Array, y: Array, new: Array, rungs: Sequence[float], _: int) -> Array:
    """Penalised B-splines, with one Gram matrix a fold for all the penalties."""
    basis = preprocessing.SplineTransformer(n_knots=12, knots="quantile").fit(x)
    design, new = basis.transform(x), basis.transform(new)
    gram, moment = design.T @ design, design.T @ y
    bends = np.kron(np.eye(x.shape[1]), np.diff(np.eye(len(gram) // x.shape[1]), 2, axis=0))
    penalty, faint = bends.T @ bends, 1e-6 * np.eye(len(gram))
    return np.array([new @ np.linalg.solve(gram + rung * penalty + faint, moment) for rung in rungs])


@by_folds
def sklearn_knn(x: Array, y: Array, new: Array, rungs: Sequence[float], threads: int) -> Array:
    """One search a fold, for the training rows too."""
    x, new = standardised(x, new)
    search = neighbors.NearestNeighbors(n_neighbors=int(max(rungs)), algorithm="brute", n_jobs=threads).fit(x)
    sums = y[search.kneighbors(np.vstack([new, x]), return_distance=False)].cumsum(axis=1)
    return np.array([sums[: len(new), int(k) - 1] / k for k in rungs])


def by_depth(grown: Any, new: Array, depths: Sequence[float]) -> Array:
    paths = grown.decision_path(new)
    return np.array(
        [
            grown.tree_.value[
                paths.indices[np.minimum(paths.indptr[:-1] + int(depth), paths.indptr[1:] - 1)], 0, 0
            ]
            for depth in depths
        ]
    )


@by_folds
def sklearn_tree(x: Array, y: Array, new: Array, rungs: Sequence[float], _: int) -> Array:
    """One deep tree a fold."""
    return by_depth(tree.DecisionTreeRegressor(max_depth=int(max(rungs))).fit(x, y), new, rungs)


@by_folds
def sklearn_forest(x: Array, y: Array, new: Array, rungs: Sequence[float], threads: int) -> Array:
    forest = ensemble.RandomForestRegressor(100, max_depth=int(max(rungs)), max_features=0.35, n_jobs=threads)
    return np.asarray(
        np.mean([by_depth(grown, new, rungs) for grown in forest.fit(x, y).estimators_], axis=0)
    )


@by_folds
def lightgbm_boost(x: Array, y: Array, new: Array, rungs: Sequence[float], threads: int) -> Array:
    settings = {"num_leaves": 31, "num_threads": threads, "verbose": -1, "force_col_wise": True}
    model = lightgbm.train(settings, lightgbm.Dataset(x, y), int(max(rungs)))
    steps = zip([0, *rungs], rungs, strict=False)
    gains = [model.predict(new, int(done), int(end - done), num_threads=threads) for done, end in steps]
    return np.cumsum(np.array(gains), axis=0)
