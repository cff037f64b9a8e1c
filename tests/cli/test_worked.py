"""The worked examples of docs/worked-examples.md, digit for digit, and NIST's certified regressions."""

import json
import math

import pytest
from tables import codes, rungs, terms


def four(values):
    return [None if value is None else round(value, 4) for value in values]


def test_delivery_times(fitladder, examples):
    command = [
        "ladder",
        examples / "worked/delivery.csv",
        "--target",
        "minutes",
        "--test",
        0,
        "--metric",
        "mae",
    ]
    command += ["--validation-file", examples / "worked/delivery-check.csv"]
    result = fitladder.json(*command, "--model", "poly:degree=0/1/5")
    assert four(rungs(result, "train")) == [5.6667, 2.7429, 0]
    assert four(rungs(result)) == [4.8, 0.6171, 3.9]
    assert rungs(result, "verdict") == ["underfit", "balanced", "overfit"]
    fitladder.write("one.csv", [{"km": 1}])
    for degree, minutes in ((0, 20), (1, 13.03), (5, 4.5)):
        fitladder.run(*command, "--model", f"poly:degree={degree}", "--out", degree)
        assert round(float(fitladder.predict(degree, "one.csv")[0]["prediction"]), 2) == minutes


def test_ten_months_cut_in_time(fitladder, examples):
    command = [
        "ladder",
        examples / "worked/months.csv",
        "--target",
        "y",
        "--time",
        "month",
        "--split",
        "6/2/2",
    ]
    result = fitladder.json(*command, "--metric", "rmse", "--model", "poly:degree=0..5", "--out", "run")
    assert four(rungs(result, "train")) == [10.957, 4.8774, 4.8559, 4.849, 1.7321, None]
    assert four(rungs(result)) == [4.0087, 5.2169, 5.5314, 5.7319, 8.5147, None]
    scores = fitladder.json("test", "run", "--all")["scores"]
    assert four(score["test"] for score in scores) == [9.6817, 5.8266, 6.1654, 6.0327, 7.3824, None]
    assert result["floor"]["wall"]["squared_error"] == pytest.approx(18)
    assert (result["pick"]["model"], result["verdict"]) == ("poly:degree=0", "inconclusive")
    assert "too-few-rows" in codes(result["findings"])
    text = fitladder.text("report", "run")
    assert "6 rows with 5 distinct inputs cannot settle 6 numbers" in text
    assert "2 validation rows cannot rank these rungs" in text
    assert "poly:degree=4 1.7321 8.5147 inconclusive; training is at the wall" in text


@pytest.fixture
def months(fitladder, examples):
    table = examples / "worked/months.csv"
    return lambda model, *words: fitladder.ladder(table, model, "--ignore", "month", "--test", 0, *words)


def test_ten_months_leaving_one_out(months):
    result = months("poly:degree=0..3", "--folds", "loo")
    assert four(rungs(result)) == [10.4999, 5.5765, 6.5163, 19.9411]
    assert result["pick"]["model"] == "poly:degree=1"
    assert terms(result["pick"]) == pytest.approx({"(intercept)": 0.5, "x": 1.5})
    assert result["floor"]["wall"]["squared_error"] == pytest.approx(146)
    _, straight, square, cubic = result["ladders"][0]["rungs"]
    assert straight["final_fit"]["squared_error"] == pytest.approx(218)
    assert straight["final_fit"]["above_wall"] == pytest.approx(72)
    for rung in (square, cubic):
        assert round(rung["final_fit"]["squared_error"], 2) == 211.33
        assert round(rung["final_fit"]["r2"], 4) == 0.7633
    assert terms(cubic)["x^3"] == pytest.approx(0, abs=1e-12)
    assert cubic["unused"] and "unused" not in square


@pytest.mark.parametrize(("rows", "tried", "solved", "spread"), [(4, 210, 209, 0.6718), (9, 10, 10, 0.0811)])
def test_ten_months_on_subsets(months, rows, tried, solved, spread):
    subsets = months("poly:degree=1", "--subsets", rows)["diagnoses"][0]["subsets"]
    assert (subsets["tried"], subsets["solved"], subsets["all"]) == (tried, solved, True)
    assert round(terms(subsets, "sd")["x"], 4) == spread


def test_ten_months_leaving_two_out(months):
    result = months("poly:degree=1", "--folds", "leave:2")
    assert result["split"]["folds"] == 45
    assert round(result["pick"]["folds"]["median"], 4) == 4.7418
    assert [10, 11] in result["pick"]["folds"]["median_cuts"]  # months 9 and 10, under the header


@pytest.mark.parametrize(
    ("name", "digits"), [("Filip", 7), ("Wampler5", 5), ("Norris", 9), ("Pontius", 9), ("Longley", 9)]
)
def test_nist_certified_coefficients(fitladder, shared, name, digits):
    problem = json.loads((shared / "data/nist/certified.json").read_text())[name]
    model = f"poly:degree={problem.get('degree') or 1}"
    result = fitladder.ladder(shared / "data/nist" / problem["csv"], model, "--test", 0, "--folds", 0)
    for found, certified in zip(terms(result["pick"]).values(), problem["coefficients"], strict=True):
        assert math.isclose(found, float(certified), rel_tol=10**-digits)
