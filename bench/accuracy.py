"""Measure the picks on real tables, and the forecasts on real learning curves.

Usage: python3 accuracy.py PROGRAM     The public data is found at FITLADDER_SHARED (default ../shared).
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any


def run(program: str, *words: str, given: str | None = None) -> Any:
    return json.loads(subprocess.check_output([program, *words, "--json"], input=given, text=True))


def options_for(table: dict[str, Any]) -> list[str]:
    """The same columns and kind of split as the table's reference scores."""
    options = [f"--{name}={table[name]}" for name in ("target", "group", "time") if table[name]]
    options += [f"--ignore={column}" for column in table["drop"]]
    return options + [f"--missing={text}" for text in table["pandas_options"].get("na_values", [])]


def measure_tables(program: str, folder: Path) -> None:
    print("The pick's validation error over the better of a tuned linear model's and HistGradientBoosting's")
    ratios = []
    for table in json.loads((folder / "index.json").read_text()):
        start = time.perf_counter()
        result = run(program, "check", str(folder / table["name"]), "--no-save", *options_for(table))
        metric = "rmse" if table["task"] == "regression" else "log_loss"
        ratios.append(
            result["pick"]["validation"] / min(table["reference"][name][metric] for name in ("linear", "hgb"))
        )
        size = f"{result['data']['rows']:,} x {len(result['data']['features']):,}"
        seconds, pick = time.perf_counter() - start, result["pick"]["model"]
        print(f"{table['name']:24}{size:>12}{seconds:6.1f} s{ratios[-1]:7.3f}  {pick}", flush=True)
    print(f"mean {statistics.mean(ratios):.3f}, median {statistics.median(ratios):.3f}")


def measure_forecasts(program: str, path: Path) -> None:
    curves = defaultdict(list)
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            curves[row["openml_id"], row["learner"]].append((int(row["size"]), float(row["val_error"])))
    forecast = repeat = covered = 0.0
    for *points, (rows, error) in curves.values():
        known = [point for point in points if point[0] <= rows / 4]
        text = "rows,error\n" + "".join(f"{size},{value}\n" for size, value in known)
        result = run(program, "forecast", "-", f"--at={rows}", given=text)
        forecast += abs(result["error"] - error)
        repeat += abs(known[-1][1] - error)
        covered += result["interval"][0] <= error <= result["interval"][1]
    print(
        f"Forecasts of {len(curves)} curves at four times the rows: {forecast / repeat:.3f} of the error of"
    )
    print(f"repeating the last value; {covered / len(curves):.0%} inside the interval")


if __name__ == "__main__":
    shared = Path(os.environ.get("FITLADDER_SHARED", "../shared"))
    if not shared.is_dir():
        sys.exit(f"skipped: the public data is not at {shared}; set FITLADDER_SHARED")
    measure_forecasts(sys.argv[1], shared / "data/curves/lcdb_curves.csv")
    measure_tables(sys.argv[1], shared / "data/tables")
