"""The bayes family against exact arithmetic, its intervals in simulation, and `update` against one fit."""

import math
import random
from fractions import Fraction
from statistics import NormalDist, fmean, pstdev

import pytest
from tables import codes, parabola, regression, terms

WHOLE = ("--target", "y", "--task", "regression", "--test", 0, "--folds", 0)


def fit(fitladder, rows, model, out, *words):
    table = fitladder.write("table.csv", rows)
    return fitladder.json("ladder", table, *WHOLE, "--model", model, "--out", out, *words)["posteriors"][0]


def intervals(fitladder, run, rows):
    predicted = fitladder.predict(run, fitladder.write("probe.csv", rows))
    return [float(row[key]) for row in predicted for key in ("low90", "prediction", "high90")]


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def invert(matrix):
    """The inverse and the determinant of a positive definite matrix of fractions."""
    size, determinant = len(matrix), Fraction(1)
    rows = [[*row, *(Fraction(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for i in range(size):
        determinant *= rows[i][i]
        pivot = [cell / rows[i][i] for cell in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[size:] for row in rows], determinant


class Exact:
    """The textbook posterior for a known noise and independent priors, in fractions."""

    def __init__(self, design, targets, means, deviations, noise):
        design = [[Fraction(cell) for cell in row] for row in design]
        noise, precisions = Fraction(noise), [1 / Fraction(deviation) ** 2 for deviation in deviations]
        means = [Fraction(mean) for mean in means]
        gaps = [Fraction(y) - dot(row, means) for row, y in zip(design, targets, strict=True)]
        columns = [[row[i] for row in design] for i in range(len(means))]
        self.covariance, determinant = invert(
            [
                [dot(a, b) / noise**2 + (i == j) * precisions[i] for j, b in enumerate(columns)]
                for i, a in enumerate(columns)
            ]
        )
        pulls = [dot(column, gaps) / noise**2 for column in columns]
        shifts = [dot(row, pulls) for row in self.covariance]
        self.mean = [float(mean + shift) for mean, shift in zip(means, shifts, strict=True)]
        self.sd = [math.sqrt(row[i]) for i, row in enumerate(self.covariance)]
        self.distance = float(dot(gaps, gaps) / noise**2 - dot(pulls, shifts))
        self.log_volume = math.log(determinant / math.prod(precisions)) / 2 + len(gaps) * math.log(noise)
        self.log_evidence = -len(gaps) / 2 * math.log(2 * math.pi) - self.log_volume - self.distance / 2

    def variance_at(self, row):
        return float(dot(row, [dot(line, row) for line in self.covariance]))


def sample(count, offset=0, seed=1):
    rng = random.Random(seed)
    inputs = [rng.randrange(-40, 40) / 8 for _ in range(count)]
    return [{"x": offset + x, "y": round(8 * (2 - x / 2 + rng.gauss(0, 0.5))) / 8} for x in inputs]


def exact_polynomial(rows, degree, means, deviations, noise):
    design = [[Fraction(row["x"]) ** power for power in range(degree + 1)] for row in rows]
    return Exact(design, [row["y"] for row in rows], means, deviations, noise)


@pytest.mark.parametrize(
    ("count", "degree", "offset"), [(1, 1, 0), (2, 3, 0), (9, 0, 0), (25, 1, 0), (25, 7, 0), (25, 3, 2000)]
)
def test_known_noise_is_exact(fitladder, count, degree, offset):
    rows = sample(count, offset)
    model = f"bayes:degree={degree},prior_sd=2,prior_mean=0.25,intercept_sd=8,intercept_mean=1,noise=0.5"
    found = fit(fitladder, rows, model, "run")
    exact = exact_polynomial(rows, degree, [1] + [0.25] * degree, [8] + [2] * degree, 0.5)
    close = 1e-6 if offset else 1e-9
    assert list(terms(found).values()) == pytest.approx(exact.mean, rel=close)
    assert list(terms(found, "scale").values()) == pytest.approx(exact.sd, rel=close)
    assert found["log_evidence"] == pytest.approx(exact.log_evidence, rel=close)
    correlation = float(exact.covariance[0][-1]) / exact.sd[0] / exact.sd[-1]
    assert found["correlations"][0][-1] == pytest.approx(correlation, abs=close)
    at = [Fraction(offset + 6) ** power for power in range(degree + 1)]
    margin = NormalDist().inv_cdf(0.95) * math.sqrt(0.25 + exact.variance_at(at))
    low, _, high = intervals(fitladder, "run", [{"x": offset + 6}])
    assert (high - low) / 2 == pytest.approx(margin, rel=close)


@pytest.mark.parametrize(("count", "quantile"), [(1, 2.919986), (8, 1.833113), (29, 1.697261)])
def test_a_guessed_noise_is_the_normal_inverse_gamma(fitladder, count, quantile):
    rows = sample(count)
    found = fit(fitladder, rows, "bayes:degree=2,prior_sd=4,noise=2,noise_rows=1", "run")
    exact, freedom = exact_polynomial(rows, 2, [0] * 3, [4] * 3, 2), count + 1
    growth = math.sqrt((1 + exact.distance) / freedom)
    assert (found["noise"], found["freedom"]) == pytest.approx((2 * growth, freedom), rel=1e-10)
    for term, mean, sd in zip(found["coefficients"], exact.mean, exact.sd, strict=True):
        assert term["value"] == pytest.approx(mean, rel=1e-9)
        assert term["interval"][1] - mean == pytest.approx(quantile * growth * sd, rel=1e-6)
    constant = math.lgamma(freedom / 2) - math.lgamma(0.5) - count / 2 * math.log(math.pi)
    evidence = constant - exact.log_volume - freedom / 2 * math.log1p(exact.distance)
    assert found["log_evidence"] == pytest.approx(evidence, rel=1e-10)


def test_the_default_prior_and_an_estimated_noise(fitladder):
    rows = sample(12)
    found = fit(fitladder, rows, "bayes:degree=1", "run")
    inputs, targets = ([row[key] for row in rows] for key in "xy")
    unit, design = pstdev(targets), [[1, (x - fmean(inputs)) / pstdev(inputs)] for x in inputs]

    def given(noise):
        return Exact(design, targets, [fmean(targets), 0], [2.5 * unit] * 2, noise)

    def joint(noise):
        prior = (noise / unit / 4) ** 0.25 * math.exp(-noise / unit / 4) / math.gamma(0.25)
        return math.exp(given(noise).log_evidence) * prior

    noise = found["noise"]
    assert joint(noise * 0.9999) < joint(noise) > joint(noise * 1.0001)
    assert terms(found)["x"] == pytest.approx(given(noise).mean[1] / pstdev(inputs), rel=1e-10)
    assert terms(found, "scale")["x"] == pytest.approx(given(noise).sd[1] / pstdev(inputs), rel=1e-10)
    assert found["freedom"] == pytest.approx(10, abs=0.01)
    area = sum(joint(noise * math.exp(step / 20)) for step in range(-30, 60)) / 20
    assert found["log_evidence"] == pytest.approx(math.log(area), abs=1e-6)


@pytest.mark.parametrize("count", [1, 30])
def test_the_default_prior_ignores_units(fitladder, count):
    rows = sample(count)
    fit(fitladder, rows, "bayes:degree=3", "plain")
    fit(
        fitladder,
        [{"x": row["x"] * 1e200, "y": row["y"] * 1e-40} for row in rows],
        "bayes:degree=3",
        "scaled",
    )
    scaled = [value * 1e40 for value in intervals(fitladder, "scaled", [{"x": 3e200}])]
    assert scaled == pytest.approx(intervals(fitladder, "plain", [{"x": 3}]), rel=1e-9)


def test_levels_are_stated_against_the_first(fitladder):
    rows = [{**row, "kind": "abc"[at % 3]} for at, row in enumerate(sample(15))]
    found = fit(fitladder, rows, "bayes:degree=1,prior_sd=3,noise=0.5", "run")
    design = [[1, row["x"], *(row["kind"] == kind for kind in "abc")] for row in rows]
    exact = Exact(design, [row["y"] for row in rows], [0] * 5, [3] * 5, 0.5)
    assert terms(found)["(intercept)"] == pytest.approx(exact.mean[0] + exact.mean[2])
    assert terms(found)["kind=c"] == pytest.approx(exact.mean[4] - exact.mean[2])
    assert terms(found, "scale")["kind=c"] ** 2 == pytest.approx(exact.variance_at([0, 0, -1, 0, 1]))
    low, _, high = intervals(fitladder, "run", [{"x": 1, "kind": "unseen"}])
    variance = 0.25 + 9 + exact.variance_at([1, 1, *[Fraction(1, 3)] * 3])
    assert (high - low) / 2 == pytest.approx(NormalDist().inv_cdf(0.95) * math.sqrt(variance))


def test_the_evidence_finds_the_degree(fitladder):
    table = fitladder.write("table.csv", regression(parabola, 80))
    result = fitladder.json("ladder", table, "--target", "y", "--model", "bayes:degree=0..6", "--out", "run")
    chances = [entry["probability"] for entry in result["posteriors"]]
    assert len(chances) == 7 and sum(chances) == pytest.approx(1) and chances[2] > 0.5
    text = fitladder.text("report", "run")
    assert "<- most probable" in text and "90% credible interval" in text
    after = fitladder.json("update", "run", table)
    assert len(after["posteriors"]) == 7
    assert codes(after["findings"]) == {"rows-held-back", "table-repeated"}


def test_the_steps_of_a_line(fitladder):
    rows = sample(11)
    fit(fitladder, rows[:3], "bayes:degree=1,prior_sd=2,noise=0.5", "run")
    steps = fitladder.json("update", "run", fitladder.write("more.csv", rows[3:]))["posteriors"][0]["steps"]
    assert [step["rows"] for step in steps] == [0, 1, 2, 4, 8, 11]
    for step in steps:
        seen = step["rows"]
        for key, count in [("posterior", seen), ("prior", seen - 1)][: 1 + (seen > 0)]:
            exact = exact_polynomial(rows[:count], 1, [0, 0], [2, 2], 0.5)
            correlation = float(exact.covariance[0][1]) / math.prod(exact.sd)
            assert step[key]["mean"] + step[key]["sd"] == pytest.approx(exact.mean + exact.sd, abs=1e-10)
            assert step[key]["correlation"] == pytest.approx(correlation, abs=1e-10)
        if seen:
            row = rows[seen - 1]
            assert step["likelihood"] == pytest.approx({"input": row["x"], "target": row["y"], "noise": 0.5})
        assert len(step["lines"]) == 20
        for drawn, mean, sd in zip(
            zip(*step["lines"], strict=True), step["posterior"]["mean"], step["posterior"]["sd"], strict=True
        ):
            assert abs(fmean(drawn) - mean) < 0.1 * sd and 0.85 * sd < pstdev(drawn) < 1.15 * sd


def mixed_rows():
    rng = random.Random(3)
    rows = [
        {**row, "z": rng.gauss(1e6, 3), "kind": rng.choice("mzb"), "w": rng.choice([0.5, 1, 3])}
        for row in sample(14)
    ]
    rows[5]["z"] = rows[9]["x"] = rows[7]["kind"] = ""
    rows[11]["kind"] = "a"
    return rows


@pytest.mark.parametrize(
    ("model", "first", "words"),
    [
        ("bayes:degree=1", 1, ("--ignore", "w")),
        ("bayes:degree=2", 2, ("--weight", "w")),
        ("bayes:degree=1,prior_sd=3,noise=1,noise_rows=2", 1, ()),
    ],
)
def test_row_by_row_in_any_order_equals_one_fit(fitladder, model, first, words):
    rows = mixed_rows()
    whole = fit(fitladder, rows, model, "whole", *words)
    for order in range(2):
        later = random.Random(order).sample(rows[first:], len(rows) - first)
        fit(fitladder, rows[:first], model, run := f"start{order}", *words)
        for at, row in enumerate(later):
            table = fitladder.write("row.csv", [dict(reversed(row.items()))])
            result = fitladder.json("update", run, table, "--out", f"{order}-{at}")
            assert result["parent"]["run"] == run
            run = result["run"]
        found = result["posteriors"][0]
        for key in ("value", "scale"):
            assert terms(found, key) == pytest.approx(terms(whole, key), rel=1e-7)
        for key in ("rows", "noise", "freedom", "log_evidence"):
            assert found[key] == pytest.approx(whole[key], rel=1e-8)
        assert intervals(fitladder, run, rows) == pytest.approx(intervals(fitladder, "whole", rows), rel=1e-7)
        assert fitladder.json("report", run) == result


def test_an_update_says_how_the_parent_did_and_what_moved(fitladder):
    rows, more = sample(20), sample(30, seed=2)
    before = fit(fitladder, rows, "bayes:degree=1", "run")
    result = fitladder.json("update", "run", fitladder.write("more.csv", more), "--out", "next")
    bounds = intervals(fitladder, "run", more)
    triples = list(zip(bounds[::3], bounds[1::3], bounds[2::3], [row["y"] for row in more], strict=True))
    assert result["foresight"]["inside"] == sum(low <= y <= high for low, _, high, y in triples)
    assert result["foresight"]["rmse"] ** 2 == pytest.approx(
        fmean((y - mid) ** 2 for _, mid, _, y in triples)
    )
    move, after = result["moves"][1], result["posteriors"][0]
    assert (move["before"], move["after"]) == (terms(before)["x"], terms(after)["x"])
    assert move["shift"] == pytest.approx((move["after"] - move["before"]) / terms(before, "scale")["x"])
    assert "30 new rows for bayes:degree=1, after the 20 of the run run" in fitladder.text("report", "next")
    assert "no sealed rows" in fitladder.error("test", "next")


def test_a_new_reference_level_is_announced(fitladder):
    fit(
        fitladder,
        [{**row, "kind": "mn"[at % 2]} for at, row in enumerate(sample(8))],
        "bayes:degree=1",
        "run",
    )
    for level, expected in [("a", {"reference-changed"}), ("z", set())]:
        table = fitladder.write("row.csv", [{"x": 1, "kind": level, "y": 2}])
        assert codes(fitladder.json("update", "run", table)["findings"]) == expected


def test_a_column_that_the_first_run_lacked_is_named_in_every_update(fitladder):
    fit(fitladder, [{"x": 1, "z": "", "y": 2}], "bayes:degree=1", 0)
    for run in range(2):
        table = fitladder.write("row.csv", [{"x": run, "z": 4, "y": 3}])
        assert "change them. Left out of the features: 'z'" in fitladder.text(
            "update", run, table, "--out", run + 1
        )


def test_check_enters_only_what_was_asked_for_and_makes_sense(fitladder):
    table = fitladder.write("table.csv", regression(lambda x: 1 + math.exp(4 * x[0]), 100, noise=0.1))
    assert "bayes" not in {ladder["family"] for ladder in fitladder.check(table)["ladders"]}
    ladders = fitladder.check(table, "--model", "bayes:degree=1")["ladders"]
    names = [rung["model"] for ladder in ladders if ladder["family"] == "bayes" for rung in ladder["rungs"]]
    assert "bayes:degree=2" in names and not any("target=log" in name for name in names)


def test_refusals(fitladder):
    table = fitladder.write("table.csv", sample(20))
    classes = fitladder.write("classes.csv", [{"x": at, "y": "ab"[at % 2]} for at in range(20)])
    for name, model, message in [
        (classes, "bayes", "bayes is for a numeric target"),
        (table, "bayes:target=log", "does not take target=log"),
        (table, "bayes:prior_mean=1", "give prior_sd too"),
        (table, "bayes:noise_rows=3", "give noise too"),
    ]:
        assert message in fitladder.error("ladder", name, "--target", "y", "--model", model)
    fitladder.run("ladder", table, *WHOLE, "--model", "poly:degree=1", "--out", "poly")
    assert "has no posterior" in fitladder.error("update", "poly", table)
    fit(fitladder, sample(20), "bayes:degree=1", "run")
    assert "'y'" in fitladder.error("update", "run", fitladder.write("bad.csv", [{"x": 1, "why": 2}]))


@pytest.mark.statistical
@pytest.mark.parametrize(
    ("rows", "columns", "degree", "noise"),
    [(10, 1, 1, 0.3), (30, 1, 4, 1e-4), (40, 12, 1, 1), (100, 3, 2, 5)],
)
def test_intervals_cover_nine_in_ten(fitladder, rows, columns, degree, noise):
    held = credible = 0
    for seed in range(300):
        table = regression(lambda x: 5 + 2 * sum(x), rows + 50, columns, noise, seed)
        found = fit(fitladder, table[:rows], f"bayes:degree={degree}", seed)
        more = fitladder.write("more.csv", table[rows:])
        held += fitladder.json("update", seed, more, "--no-save")["foresight"]["inside"]
        low, high = terms(found, "interval")["x0"]
        credible += low <= 2 <= high
    print(f"predictive {held / 15000:.3f}, credible {credible / 300:.3f}")
    assert 0.88 <= held / 15000 <= 0.92
    assert 0.85 <= credible / 300 <= 0.95  # three standard errors
