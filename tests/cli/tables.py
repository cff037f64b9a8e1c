"""Seeded tables with a known rule, and short ways into a result."""

import math
import random


def regression(rule, rows, columns=1, noise=0.3, seed=0):
    rng = random.Random(seed)
    table = []
    for _ in range(rows):
        x = [rng.uniform(-1, 1) for _ in range(columns)]
        table.append({**{f"x{i}": v for i, v in enumerate(x)}, "y": rule(x) + rng.gauss(0, noise)})
    return table


def classification(log_odds, rows, columns=2, seed=0):
    rng = random.Random(f"labels {seed}")
    table = regression(log_odds, rows, columns, 0, seed)
    return [{**row, "y": "yes" if rng.random() < 1 / (1 + math.exp(-row["y"])) else "no"} for row in table]


def line(x):
    return 3 * x[0]


def parabola(x):
    return 2 * x[0] ** 2


def rungs(result, key="validation", ladder=0):
    return [rung[key] for rung in result["ladders"][ladder]["rungs"]]


def codes(entries):
    return {entry["code"] for entry in entries}


def terms(entry, key="value"):
    return {term["term"]: term[key] for term in entry["coefficients"]}
