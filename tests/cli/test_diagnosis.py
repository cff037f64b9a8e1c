"""Verdicts, parts, floors, forecasts and remedies on problems whose truth is known."""

import math
import random
import statistics

import pytest
from tables import classification, codes, line, parabola, regression, rungs, terms


def friedman(x):
    u = [(value + 1) / 2 for value in x]
    return 10 * math.sin(math.pi * u[0] * u[1]) + 20 * (u[2] - 0.5) ** 2 + 10 * u[3] + 5 * u[4]


def diagnose(fitladder, table, model, *words):
    return fitladder.check(fitladder.write("t.csv", table), "--model", model, *words)["diagnoses"][0]


def test_noise_is_not_called_bias(fitladder):
    found = diagnose(fitladder, regression(line, 1000, noise=2), "poly:degree=1", "--effort", "quick")
    assert found["noise"] == pytest.approx(4, rel=0.12)
    assert found["bias2"] < 0.05 and found["variance"] < 0.05
    assert found["bias2"] + found["variance"] + found["noise"] == pytest.approx(found["validation"] ** 2)
    assert found["verdict"] == "balanced" and "at-floor" in codes(found["notes"])


def test_parts_sum_to_the_brier_score(fitladder):
    found = diagnose(
        fitladder, classification(line, 300), "tree:depth=none", "--metric", "brier", "--effort", "quick"
    )
    assert found["bias2"] + found["variance"] + found["noise"] == pytest.approx(found["validation"])
    assert found["verdict"] == "overfit" and found["variance"] > 3 * found["bias2"]


def test_a_model_that_half_the_rows_cannot_settle_still_gets_numbers(fitladder):
    found = diagnose(fitladder, regression(line, 40, 20), "poly:degree=1", "--effort", "quick")
    assert "cannot settle" in found["learning_curve"][2]["skipped"]
    assert found["verdict"] == "overfit"
    assert all(0 < step["validation"] < found["validation"] for step in found["more_data"])


def test_a_rare_class_is_in_every_subset_or_the_size_is_skipped(fitladder):
    table = [{**row, "y": "yes" if at < 6 else "no"} for at, row in enumerate(regression(line, 200))]
    curve = diagnose(fitladder, table, "ridge:lambda=0.1", "--effort", "quick")["learning_curve"]
    assert "too rare" in curve[0]["skipped"]
    assert all(point["validation"] < 0.5 for point in curve[2:])


def test_units_change_no_verdict(fitladder):
    table = regression(friedman, 200, 6, noise=1)
    results = []
    for unit in (1, 8192):
        name = fitladder.write("t.csv", [{**row, "y": row["y"] / unit} for row in table])
        results.append(fitladder.check(name, "--model", "tree:depth=1/4/20", "--effort", "quick"))
    plain, scaled = results
    assert rungs(plain, "verdict") == rungs(scaled, "verdict")
    assert plain["pick"]["model"] == scaled["pick"]["model"]
    assert plain["floor"]["estimate"] == pytest.approx(8192 * scaled["floor"]["estimate"], rel=1e-3)


def test_repeated_inputs_give_the_floor_exactly(fitladder):
    table = [{"x": x, "y": x * x + step} for x in range(10) for step in (-3, -1, 1, 3)]
    floor = fitladder.ladder(
        fitladder.write("t.csv", table), "poly:degree=1", "--test", 0, "--metric", "mse"
    )["floor"]
    assert floor["wall"]["squared_error"] == pytest.approx(200)
    assert floor["estimate"] == pytest.approx(200 / 30)


def test_the_spread_on_subsets_is_the_textbook_one(fitladder):
    """A slope on n points uniform on (-1, 1) has a variance near 3 s² / n."""
    name = fitladder.write("t.csv", regression(line, 2000, noise=1))
    subsets = fitladder.ladder(name, "poly:degree=1", "--subsets", 30)["diagnoses"][0]["subsets"]
    assert not subsets["all"]
    assert terms(subsets, "sd")["x0"] == pytest.approx(math.sqrt(3 / 30), rel=0.15)
    assert subsets["prediction_sd"] == pytest.approx(math.sqrt(2 / 30), rel=0.15)


def test_remedies_are_what_they_claim(fitladder):
    found = diagnose(fitladder, regression(parabola, 300, 3), "tree:depth=20", "--repeats", 1)
    assert {"lower depth", "raise leaf", "switch model"} <= {remedy["change"] for remedy in found["remedies"]}
    scores = [remedy["validation"] for remedy in found["remedies"]]
    assert scores == sorted(scores) and scores[-1] < found["validation"]
    for remedy in found["remedies"]:
        assert rungs(fitladder.ladder("t.csv", remedy["model"], "--repeats", 1)) == pytest.approx(
            [remedy["validation"]], rel=1e-3
        )


def test_penalties_are_tried_for_an_overfitting_polynomial(fitladder):
    found = diagnose(fitladder, regression(parabola, 40), "poly:degree=14", "--effort", "quick")
    remedies = {remedy["change"]: remedy["model"] for remedy in found["remedies"]}
    assert remedies["use an L1 penalty"].endswith("degree=14") and remedies["use an L2 penalty"].endswith(
        "degree=14"
    )


def test_the_logarithm_is_tried_for_a_skewed_target(fitladder):
    table = [{**row, "y": math.exp(row["y"])} for row in regression(lambda x: x[0] + x[1], 400, 2, 0.1)]
    found = diagnose(fitladder, table, "poly:degree=1", "--effort", "quick")
    assert "poly:degree=1,target=log" in {remedy["model"] for remedy in found["remedies"]}


@pytest.mark.statistical
def test_a_forests_gap_is_harmless(fitladder):
    found = diagnose(fitladder, regression(friedman, 400, 10, noise=1), "forest:leaf=1")
    assert found["train"] < found["validation"] / 2
    assert found["verdict"] != "overfit" and "harmless-gap" in codes(found["notes"])
    assert not {"raise leaf", "lower depth"} & {remedy["change"] for remedy in found["remedies"]}


def test_a_depth_that_is_never_reached_went_unused(fitladder):
    name = fitladder.write("t.csv", regression(line, 40))
    found = fitladder.check(name, "--model", "tree:depth=200", "--effort", "quick")["diagnoses"][0]
    assert "unused-knob" in codes(found["notes"])


def test_columns_that_matter_and_columns_that_feed_overfitting(fitladder):
    found = diagnose(
        fitladder,
        regression(lambda x: 3 * x[0] + 2 * x[1], 800, 5, noise=1),
        "tree:depth=20",
        "--effort",
        "quick",
    )
    roles = {column["name"]: column["role"] for column in found["columns"]}
    assert list(roles)[:2] == ["x0", "x1"] and roles["x0"] == roles["x1"] == "matters"
    assert [roles[f"x{i}"] for i in (2, 3, 4)].count("feeds-overfitting") >= 2
    assert "matters" not in [roles[f"x{i}"] for i in (2, 3, 4)]


def test_a_slice_that_leans(fitladder):
    rng = random.Random(0)
    table = [{**row, "shop": rng.choice("abcdef")} for row in regression(line, 600)]
    table = [{**row, "y": row["y"] + (row["shop"] == "c")} for row in table]
    strongest = diagnose(fitladder, table, "tree:depth=2", "--effort", "quick")["slices"][0]
    assert strongest["where"] == "shop is c"
    assert strongest["actual"] - strongest["predicted"] == pytest.approx(5 / 6, abs=0.2)


def test_large_rats_are_taken_for_cats(fitladder):
    rng = random.Random(0)
    table = [{"kg": rng.gauss(4, 1), "y": "cat"} for _ in range(400)]
    table += [{"kg": rng.gauss(4.5, 1) if at < 60 else rng.gauss(0.4, 0.1), "y": "rat"} for at in range(400)]
    slices = diagnose(fitladder, table, "tree:depth=1", "--effort", "quick")["slices"]
    assert any(
        s["column"] == "kg" and (s["class"], s.get("taken_for"), s.get("share")) == ("rat", "cat", 1)
        for s in slices
    )


@pytest.mark.statistical
def test_a_right_model_has_few_slices_by_chance(fitladder):
    tables = (regression(line, 500, 8, seed=seed) for seed in range(20))
    assert (
        sum(bool(diagnose(fitladder, t, "poly:degree=1", "--effort", "quick")["slices"]) for t in tables) <= 2
    )


@pytest.mark.statistical
def test_noise_has_no_signal_and_a_faint_line_has(fitladder):
    for seed in range(8):
        make = regression if seed % 2 else classification
        result = fitladder.check(
            fitladder.write("t.csv", make(lambda x: 0, 60 * (seed + 1), 1 + 3 * seed, seed=seed))
        )
        assert (result["verdict"], result["pick"]["model"]) == ("no-signal", "constant")
    assert (
        fitladder.check(fitladder.write("t.csv", regression(line, 1000, 5, noise=7)))["verdict"] == "balanced"
    )


# On (-1, 1) with noise of variance 0.09, the true bias², variance and error at four times the rows follow
# from calculus: a line misses 2x² by 16/45, one neighbour copies the noise, and a parabola is right.
KNOWN = {
    "poly:degree=1": ("underfit", 16 / 45, 0, 16 / 45 + 0.09),
    "knn:k=1": ("overfit", 0, 0.09, 0.18),
    "poly:degree=2": ("balanced", 0, 0, 0.09),
}


@pytest.mark.statistical
def test_known_truth(fitladder):
    floors, misplaced, covered, ahead = [], [], 0, []
    for seed in range(12):
        name = fitladder.write("t.csv", regression(parabola, 500, seed=seed))
        result = fitladder.check(name, "--metric", "mse", *(f"--model={model}" for model in KNOWN))
        floors.append(abs(result["floor"]["estimate"] / 0.09 - 1))
        covered += result["pick"]["interval"][0] < 0.091 < result["pick"]["interval"][1]
        for found, (verdict, bias2, variance, later) in zip(result["diagnoses"], KNOWN.values(), strict=True):
            assert found["verdict"] == verdict
            total = bias2 + variance + 0.09
            misplaced.append(abs(found["bias2"] / found["validation"] - bias2 / total))
            misplaced.append(abs(found["variance"] / found["validation"] - variance / total))
            ahead.append(abs(found["more_data"][1]["validation"] / later - 1))
    assert statistics.median(floors) < 0.06 and covered >= 9
    assert statistics.mean(misplaced) < 0.03 and statistics.mean(ahead) < 0.08


@pytest.mark.statistical
def test_more_data_follows_the_law_for_least_squares(fitladder):
    """With p columns and n rows the error is near noise * (n - 1) / (n - p - 2)."""
    changes = []
    for seed in range(6):
        found = diagnose(fitladder, regression(line, 200, 40, seed=seed), "poly:degree=1", "--metric", "mse")
        changes.append(found["more_data"][1]["validation"] / found["validation"])
    assert statistics.mean(changes) == pytest.approx((575 / 534) / (143 / 102), abs=0.06)


def test_forecast_a_measured_curve(fitladder):
    name = fitladder.write(
        "curve.csv", [{"rows": 100 * 2**k, "error": 0.1 + 2 / math.sqrt(100 * 2**k)} for k in range(7)]
    )
    result = fitladder.json("forecast", name, "--at", 25600)
    assert result["error"] == pytest.approx(0.1125, rel=0.03)
    assert result["interval"][0] < 0.1125 < result["interval"][1]
    goals = {goal: fitladder.json("forecast", name, "--goal", goal)["goal"] for goal in (0.15, 0.115, 0.05)}
    assert [goal["status"] for goal in goals.values()] == ["reached", "reachable", "out-of-reach"]
    assert goals[0.115]["fewest_rows"] < (2 / 0.015) ** 2 and goals[0.115]["rows"] == pytest.approx(
        (2 / 0.015) ** 2, rel=0.3
    )
    short = fitladder.write("short.csv", [{"rows": 100, "error": 0.3}, {"rows": 200, "error": 0.25}])
    assert fitladder.json("forecast", short, "--at", 1000)["cannot_tell"]


def test_a_handful_of_noisy_rows_is_inconclusive(fitladder):
    for seed in range(5):
        result = fitladder.check(
            fitladder.write("t.csv", regression(lambda x: 0, 8, seed=seed)), "--effort", "quick"
        )
        assert result["verdict"] == "inconclusive" and result["floor"]["cannot_tell"]
        assert "too-few-rows" in codes(result["findings"])


def test_without_validation_the_users_model_is_the_one_that_predicts(fitladder):
    result = fitladder.check(
        fitladder.write("t.csv", regression(parabola, 50)), "--folds", 0, "--model", "poly:degree=2"
    )
    assert result["pick"]["model"] == "poly:degree=2"


def test_many_models_still_get_their_verdicts_first(fitladder):
    name = fitladder.write("t.csv", regression(parabola, 200))
    text = fitladder.text(
        "check", name, "--target=y", "--model=poly:degree=0..2", "--model=knn:k=1", "--effort=quick"
    )
    assert "UNDERFIT Of your models: poly:degree=0; poly:degree=1 OVERFIT Of your models: knn:k=1" in text
