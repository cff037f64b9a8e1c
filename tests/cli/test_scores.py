"""Scores against their definitions, and the rules of the pick."""

import itertools
import math
import random
from collections import defaultdict

import pytest
from tables import classification, codes, line, parabola, regression, rungs, terms


def mean(rows, loss):
    return sum(float(row["weight"]) * loss(row) for row in rows) / sum(float(row["weight"]) for row in rows)


def miss(row):
    return float(row["prediction"]) - float(row["actual"])


def explained(rows):
    centre = mean(rows, lambda row: float(row["actual"]))
    return 1 - mean(rows, lambda row: miss(row) ** 2) / mean(
        rows, lambda row: (float(row["actual"]) - centre) ** 2
    )


def auc(rows):
    """Every pair within a fold, then the folds by their weight."""
    folds = defaultdict(list)
    for row in rows:
        folds[row["repeat"], row["fold"]].append(row)
    areas = {}
    for fold, members in folds.items():
        sides = [
            [(float(r["p(yes)"]), float(r["weight"])) for r in members if r["actual"] == c]
            for c in ("no", "yes")
        ]
        pairs = [(u * v, (q > p) + (q == p) / 2) for (p, u), (q, v) in itertools.product(*sides)]
        areas[fold] = sum(weight * right for weight, right in pairs) / sum(weight for weight, _ in pairs)
    return mean(rows, lambda row: areas[row["repeat"], row["fold"]])


DEFINITIONS = {
    "mse": lambda rows: mean(rows, lambda row: miss(row) ** 2),
    "rmse": lambda rows: math.sqrt(mean(rows, lambda row: miss(row) ** 2)),
    "mae": lambda rows: mean(rows, lambda row: abs(miss(row))),
    "r2": explained,
    "logloss": lambda rows: mean(rows, lambda row: -math.log(max(float(row[f"p({row['actual']})"]), 1e-15))),
    "brier": lambda rows: mean(rows, lambda row: (float(row["p(yes)"]) - (row["actual"] == "yes")) ** 2),
    "error": lambda rows: mean(rows, lambda row: row["prediction"] != row["actual"]),
    "accuracy": lambda rows: mean(rows, lambda row: row["prediction"] == row["actual"]),
    "auc": auc,
}


@pytest.mark.parametrize("metric", DEFINITIONS)
def test_a_score_is_its_definition_on_the_stored_predictions(fitladder, metric):
    make = regression if metric in ("mse", "rmse", "mae", "r2") else classification
    name = fitladder.write("t.csv", [{**row, "w": 1 + at % 3} for at, row in enumerate(make(line, 300))])
    options = ["--weight", "w", "--metric", metric, "--model", "tree:depth=1..4", "--out", "run"]
    pick = fitladder.json("ladder", name, "--target", "y", *options)["pick"]
    assert pick["validation"] == pytest.approx(DEFINITIONS[metric](fitladder.held_out("run")), rel=1e-12)
    assert pick["interval"][0] < pick["validation"] < pick["interval"][1]


def test_many_classes(fitladder):
    table = [{**row, "y": "abc"[(row["y"] > -1) + (row["y"] > 1)]} for row in regression(line, 300, noise=1)]
    options = ["--model", "ridge:lambda=0.01", "--metric", "brier", "--out", "run"]
    result = fitladder.json("ladder", fitladder.write("t.csv", table), "--target", "y", *options)
    rows = fitladder.held_out("run")
    brier = sum((float(row[f"p({c})"]) - (row["actual"] == c)) ** 2 for row in rows for c in "abc") / len(
        rows
    )
    assert result["pick"]["validation"] == pytest.approx(brier)
    for row in fitladder.predict("run", "t.csv"):
        chances = {c: float(row[f"p({c})"]) for c in "abc"}
        assert sum(chances.values()) == pytest.approx(1)
        assert row["prediction"] == max(chances, key=chances.get)


def test_a_weight_of_two_is_a_repeated_row(fitladder):
    table = regression(parabola, 40)
    weighted = fitladder.write("weighted.csv", [{**row, "w": at % 3} for at, row in enumerate(table)])
    repeated = fitladder.write("repeated.csv", [row for at, row in enumerate(table) for _ in range(at % 3)])
    options = ["ridge:lambda=0.1", "--folds", 0, "--test", 0]
    one, other = fitladder.ladder(weighted, *options, "--weight", "w"), fitladder.ladder(repeated, *options)
    assert terms(one["pick"]) == pytest.approx(terms(other["pick"]))
    assert one["pick"]["train"] == pytest.approx(other["pick"]["train"])


def test_the_order_of_listing_does_not_change_the_pick(fitladder):
    name = fitladder.write("t.csv", regression(line, 100, 8, noise=2))
    picks = set()
    for values in random.Random(0).sample(list(itertools.permutations(["0.01", "0.1", "1", "10"])), 5):
        result = fitladder.ladder(name, "ridge:lambda=" + "/".join(values))
        assert rungs(result, "model") == [f"ridge:lambda={value}" for value in values]
        picks.add(result["pick"]["model"])
    assert len(picks) == 1


def test_a_default_ladder_extends_itself_and_a_fixed_one_is_flagged(fitladder):
    """The signal is in the tiny difference between two columns, which only a tiny penalty lets through."""
    table = [
        {"a": r["x0"], "b": r["x0"] + r["x1"] / 200, "y": r["y"]}
        for r in regression(lambda x: x[1], 200, 2, 0.01)
    ]
    name = fitladder.write("t.csv", table)
    fixed, default = fitladder.ladder(name, "ridge:lambda=0.0001/0.01/1"), fitladder.ladder(name, "ridge")
    assert "best-at-edge" in codes(fixed["findings"])
    assert fixed["pick"]["validation"] > 0.3
    assert default["pick"]["validation"] < 0.012
    assert "best-at-edge" not in codes(default["findings"])


def test_the_best_and_the_simplest_both_show(fitladder):
    name = fitladder.write("t.csv", regression(parabola, 500, 2))
    result = fitladder.json("ladder", name, "--target", "y", "--model", "boost:rounds=1..100", "--out", "run")
    pick, best = result["pick"], result["best"]
    assert best["validation"] == min(rungs(result))
    assert rungs(result, "model").index(pick["model"]) < rungs(result, "model").index(best["model"])
    assert pick["validation"] ** 2 <= 1.01 * best["validation"] ** 2
    assert f"{best['model']} gets" in fitladder.text("report", "run")
    assert "the simpler pick gives up" in fitladder.text("report", "run")


def test_rungs_are_judged_by_their_side_of_the_pick(fitladder):
    name = fitladder.write("t.csv", regression(parabola, 60))
    assert rungs(fitladder.ladder(name, "poly:degree=1/2/18"), "verdict") == [
        "underfit",
        "balanced",
        "overfit",
    ]
    assert rungs(fitladder.ladder(name, "knn:k=1/5/35"), "verdict") == ["overfit", "balanced", "underfit"]


def test_a_line_through_a_parabola_underfits_at_every_penalty(fitladder):
    name = fitladder.write("t.csv", regression(parabola, 200))
    result = fitladder.ladder(name, "ridge:lambda=0.001/0.1/10", "--model", "poly:degree=2")
    assert set(rungs(result, "verdict")) == {"underfit"}


def test_choosing_among_many_raises_the_interval(fitladder):
    name = fitladder.write("t.csv", regression(line, 80, 10, noise=2))
    among_many = fitladder.ladder(name, "knn:k=1..50")["pick"]
    alone = fitladder.ladder(name, among_many["model"])["pick"]
    assert among_many["validation"] == pytest.approx(alone["validation"])
    assert among_many["interval"][1] > 1.005 * alone["interval"][1]


def test_every_printed_model_can_be_pasted_back(fitladder):
    name = fitladder.write("t.csv", [{**row, "y": math.exp(row["y"])} for row in regression(line, 150, 3)])
    result = fitladder.check(name, "--repeats", 1, "--model", "tree:leaf=2")
    assert any("target=log" in ladder["best"] for ladder in result["ladders"])
    for ladder in result["ladders"]:
        rung = next(rung for rung in ladder["rungs"] if rung["model"] == ladder["best"])
        again = fitladder.ladder(name, rung["model"], "--repeats", 1)
        assert rungs(again, "model") == [rung["model"]]
        assert rungs(again) == pytest.approx([rung["validation"]], rel=1e-3)


def test_a_ladder_that_is_still_improving_underfits_beside_a_richer_one(fitladder):
    name = fitladder.write("t.csv", regression(lambda x: sum(x), 400, 12, noise=0.1))
    result = fitladder.ladder(name, "boost:rounds=40/80,leaves=4", "--model", "boost:rounds=400,leaves=3")
    assert rungs(result, "verdict") == ["underfit", "underfit"]


@pytest.mark.parametrize("value", [7, 0.1, 1e-9 / 3])
def test_r2_of_a_constant_target_is_refused(fitladder, value):
    name = fitladder.write("t.csv", [{"x": x / 3, "y": value} for x in range(40)])
    assert "the same in every row" in fitladder.error("check", name, "--target=y", "--metric=r2")
