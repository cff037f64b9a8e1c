"""Costs, requirements and exit statuses."""

import json
import statistics
from collections import Counter

import pytest
from tables import classification, line, parabola, regression


def save(fitladder, table, model, *words, run="run"):
    name = fitladder.write("t.csv", table)
    return fitladder.json("ladder", name, "--target", "y", "--model", model, "--out", run, *words)


@pytest.mark.parametrize("costs", [["c:*=20"], ["c:a=20", "C:b=20"], ["c:a=20,c:b=20"]])
def test_costs_for_many_classes(fitladder, costs):
    table = [{"x": at % 7, "y": "aaaaaabbbc"[at % 10]} for at in range(200)]
    result = save(fitladder, table, "constant", "--test", 0, *(f"--cost={cost}" for cost in costs))
    row = fitladder.predict("run", "t.csv")[0]
    assert [float(row[f"p({name})"]) for name in "abc"] == pytest.approx([0.6, 0.3, 0.1])
    assert row["prediction"] == "c"
    assert (result["metric"], result["pick"]["validation"]) == ("cost", pytest.approx(0.9))


def test_predict_applies_the_threshold_and_the_confusion_matrix_counts_it(fitladder):
    result = save(
        fitladder, classification(line, 1000), "poly:degree=1", "--cost", "yes:no=9", "--repeats", 1
    )
    decisions = result["decisions"]
    assert decisions["threshold"] == pytest.approx(0.1)
    for row in fitladder.predict("run", "t.csv"):
        assert (row["prediction"] == "yes") == (float(row["p(yes)"]) > 0.1)
    counts = Counter((row["actual"], row["prediction"]) for row in fitladder.held_out("run"))
    assert decisions["confusion"] == [
        [counts[actual, said] for said in ("no", "yes")] for actual in ("no", "yes")
    ]
    assert result["pick"]["validation"] == pytest.approx(
        (9 * counts["yes", "no"] + counts["no", "yes"]) / 900
    )
    yes = decisions["classes"][1]
    assert yes["recall"] == pytest.approx(counts["yes", "yes"] / (counts["yes", "yes"] + counts["yes", "no"]))
    assert yes["precision"] == pytest.approx(
        counts["yes", "yes"] / (counts["yes", "yes"] + counts["no", "yes"])
    )
    assert decisions["calibration"]["verdict"] == "calibrated"


def test_a_timid_model_gets_its_threshold_moved_inside_the_folds(fitladder):
    table = [{**row, "site": at // 2} for at, row in enumerate(classification(lambda x: 6 * x[0], 3000))]
    options = ["ridge:lambda=0.5", "--cost", "yes:no=9", "--group", "site", "--test", 0]
    result = save(fitladder, table, *options)
    assert result["decisions"]["calibration"]["verdict"] == "underconfident"
    assert (
        result["decisions"]["threshold"] > 0.25 and result["pick"]["validation"] < 0.4
    )  # always yes costs 0.5
    first_fold = {int(row["line"]) - 2 for row in fitladder.held_out("run") if row["fold"] == "1"}
    save(
        fitladder,
        [{**row, "y": "no" if at in first_fold else row["y"]} for at, row in enumerate(table)],
        *options[:3],
        "--time",
        "site",
        "--split",
        "50/50",
        run="a",
    )
    save(
        fitladder,
        [{**row, "y": "no" if at in first_fold or at >= 1500 else row["y"]} for at, row in enumerate(table)],
        *options[:3],
        "--time",
        "site",
        "--split",
        "50/50",
        run="b",
    )
    assert [row["prediction"] for row in fitladder.held_out("a")] == [
        row["prediction"] for row in fitladder.held_out("b")
    ]


def test_the_price_of_predicting_too_low_shifts_a_number_to_that_quantile(fitladder):
    result = save(
        fitladder, regression(line, 3000, noise=1), "poly:degree=1", "--cost", "under=9", "--cost", "over=1"
    )
    normal = statistics.NormalDist()
    assert result["decisions"]["shift"] == pytest.approx(normal.inv_cdf(0.9), abs=0.15)
    assert result["pick"]["validation"] == pytest.approx(10 * normal.pdf(normal.inv_cdf(0.9)), rel=0.06)
    prediction = float(fitladder.predict("run", fitladder.write("zero.csv", [{"x0": 0}]))[0]["prediction"])
    assert prediction == pytest.approx(normal.inv_cdf(0.9), abs=0.15)
    assert fitladder.json("test", "run")["metric"] == "cost"


def test_an_overfitted_model_is_overconfident(fitladder):
    decisions = save(fitladder, classification(line, 600), "boost:rounds=300")["decisions"]
    assert decisions["calibration"]["verdict"] == "overconfident"


@pytest.mark.parametrize(
    ("rule", "status", "exit_status"),
    [("mae<=1", "met", 0), ("mae <= 0.5", "not-met", 1), ("r2>=0.5", "met", 0)],
)
def test_a_requirement_is_judged_on_the_interval(fitladder, rule, status, exit_status):
    command = [
        "ladder",
        fitladder.write("t.csv", regression(line, 400, noise=1)),
        "--target",
        "y",
        "--no-save",
        "--json",
    ]
    result = json.loads(
        fitladder.run(*command, "--model", "poly:degree=1", "--require", rule, status=exit_status).stdout
    )
    assert result["requirements"][0]["status"] == status


@pytest.mark.parametrize(("rows", "status"), [(298, "too-few-rows"), (299, "met")])
def test_a_perfect_recall_proves_only_as_much_as_its_rows(fitladder, rows, status):
    """0.99 ** 299 is the first power under 0.05."""
    table = [{"x": at % 50 + 100 * (at < rows), "y": "bad" if at < rows else "good"} for at in range(500)]
    command = ["ladder", fitladder.write("t.csv", table), "--target", "y", "--no-save", "--json", "--test", 0]
    done = fitladder.run(
        *command, "--model", "tree:depth=1", "--require", "recall(bad)>=0.99", status=int(status != "met")
    )
    judged = json.loads(done.stdout)["requirements"][0]
    assert (judged["value"], judged["status"]) == (1, status)
    assert judged["interval"][0] == pytest.approx(0.05 ** (1 / rows))


def test_fail_on(fitladder):
    command = [
        "check",
        fitladder.write("t.csv", regression(parabola, 200)),
        "--target",
        "y",
        "--effort",
        "quick",
    ]
    command += ["--model", "poly:degree=2", "--model", "poly:degree=1"]
    assert (
        "UNDERFIT"
        in fitladder.run(*command, "--fail-on", "overfit,underfit", "--out", "run", status=1).stdout
    )
    fitladder.run(*command, "--fail-on", "overfit")
    fitladder.run("report", "run")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--cost=yse:no=2", "did you mean 'yes'?"),
        ("--cost=yes:no", "price"),
        ("--cost=over=2", "ACTUAL:PREDICTED=N"),
        ("--metric=cost", "needs --cost"),
        ("--require=recall>=0.9", "name the class"),
        ("--require=logloss>=0.9", "write <="),
        ("--require=mae<=1", "not a metric for classes"),
        ("--require=good", "expected something like"),
        ("--fail-on=bad", "overfit"),
    ],
)
def test_bad_intent_is_refused(fitladder, option, message):
    assert message in fitladder.error(
        "check", fitladder.write("t.csv", classification(line, 50)), "--target", "y", option
    )


def test_a_requirement_is_about_the_users_models(fitladder):
    command = ["check", fitladder.write("t.csv", regression(parabola, 200)), "--target=y", "--effort=quick"]
    done = fitladder.run(*command, "--model=poly:degree=0/1", "--require=rmse<=0.4", status=1)
    assert "NOT MET" in done.stdout


def test_under_costs_the_error_rate_is_that_of_the_decisions(fitladder):
    result = save(fitladder, classification(line, 400), "poly:degree=1", "--cost=yes:no=10", "--metric=error")
    (_, false_alarms), (misses, _) = result["decisions"]["confusion"]
    assert result["pick"]["validation"] == pytest.approx((false_alarms + misses) / 360)
