"""With no options, the headline must not flatter; and a clean table must be left as it is."""

import random
from datetime import date, timedelta

import pytest
from tables import classification, codes, line, regression


def findings(fitladder, table, *words):
    result = fitladder.ladder(fitladder.write("t.csv", table), "constant", *words)
    return result, {finding["code"]: finding for finding in result["findings"]}


def people(jitter, columns=5):
    """60 people with 5 rows each, and labels that have nothing to do with the features."""
    rng = random.Random(0)
    table = []
    for person in range(60):
        traits, label = [rng.gauss(0, 1) for _ in range(columns)], "ab"[person % 2]
        table += [
            {**{f"x{i}": v + rng.gauss(0, jitter) for i, v in enumerate(traits)}, "y": label}
            for _ in range(5)
        ]
    return table


@pytest.mark.parametrize(
    ("jitter", "columns", "code"),
    [(0, 5, "leak-copies"), (0.01, 3, "leak-near-copies"), (0.1, 10, "leak-near-copies")],
)
def test_one_person_on_both_sides(fitladder, jitter, columns, code):
    name = fitladder.write("t.csv", people(jitter, columns))
    honest = fitladder.ladder(name, "knn:k=1", "--metric", "accuracy")
    assert honest["findings"][0]["code"] == code
    assert honest["pick"]["validation"] < 0.7
    assert honest["split"]["sealed_rows"] % 5 == 0
    overruled = fitladder.ladder(name, "knn:k=1", "--metric", "accuracy", "--shuffle")
    assert overruled["pick"]["validation"] > 0.95 and code not in codes(overruled["findings"])


def visits(name, label):
    rng = random.Random(1)
    table = []
    for subject in range(40):
        age, height, level = rng.randint(20, 80), rng.randint(150, 200), rng.gauss(0, 3)
        table += [
            {
                name: label(subject),
                "age": age,
                "height": height,
                "x": rng.random(),
                "y": level + rng.gauss(0, 1),
            }
            for _ in range(12)
        ]
    return table


@pytest.mark.parametrize(
    ("name", "label"),
    [("Patient ID", int), ("name", "Name {}".format), ("who", int), ("code", "K{:03}".format)],
)
def test_a_subject_is_found_by_its_name_or_its_attributes(fitladder, name, label):
    result, found = findings(fitladder, visits(name, label))
    assert result["split"]["group"] == name and name not in result["data"]["features"]
    evidence = found["leak-subject"]["evidence"]
    assert evidence["shuffled"] < 1.5 and evidence["strict"] > 2.5
    assert "--shuffle" in found["leak-subject"]["message"]


def days(level):
    rng = random.Random(2)
    table, walk = [], 0
    for day in range(200):
        walk += rng.gauss(0, 1)
        table += [
            {"day": date(2026, 1, 1) + timedelta(day), "x": x, "y": level(walk) + x + rng.gauss(0, 1)}
            for x in (rng.random() for _ in range(4))
        ]
    return table


def test_a_drifting_series_is_validated_and_sealed_in_time_order(fitladder):
    table = days(lambda walk: walk)
    found = fitladder.ladder(fitladder.write("t.csv", table), "boost:rounds=20")
    named = fitladder.ladder("t.csv", "boost:rounds=20", "--time", "day")
    assert found["findings"][0]["code"] == "leak-time"
    assert (found["split"], found["ladders"]) == (named["split"], named["ladders"])


def clean_tables():
    rng = random.Random(3)
    effects = [rng.gauss(0, 2) for _ in range(40)]
    towns = [rng.randrange(40) for _ in range(800)]
    yield "a date that does not matter", days(lambda walk: 0)
    yield (
        "an ordinary category",
        [
            {**row, "town": f"town {t}", "y": row["y"] + effects[t]}
            for row, t in zip(regression(line, 800, 2), towns, strict=True)
        ],
    )
    yield (
        "few possible inputs",
        [{"a": t % 5, "b": t // 5, "y": "yes" if effects[t] > 0 else "no"} for t in towns],
    )
    yield (
        "a designed experiment",
        [{"a": t % 5 / 2, "b": t // 5 / 2, "y": effects[t] + rng.gauss(0, 0.1)} for t in towns],
    )
    yield (
        "a category with attributes",
        [{"city": f"c{t}", "lat": t * 1.5, "lon": t * t % 41, "y": effects[t] + rng.random()} for t in towns],
    )
    yield "a smooth surface", regression(lambda x: x[0] * x[1], 2000, 2, noise=0.01)
    yield "an exact law", regression(lambda x: 2 * x[0] - 3 * x[1], 200, 3, noise=0)


@pytest.mark.parametrize("table", [pytest.param(table, id=name) for name, table in clean_tables()])
def test_clean_tables_are_not_regrouped_and_lose_no_column(fitladder, table):
    result, found = findings(fitladder, table)
    assert not found
    assert set(table[0]) - {"y"} <= set(result["data"]["features"])


GIVEAWAYS = {
    "a copy": lambda row: {"leak": row["y"]},
    "other units": lambda row: {"leak": row["y"] * 100},
    "a sum": lambda row: {"one": row["y"] - round(5 * row["x1"] ** 3), "two": round(5 * row["x1"] ** 3)},
    "a difference": lambda row: {"one": row["y"] + row["x1"] ** 2, "two": row["x1"] ** 2},
}


@pytest.mark.parametrize("kind", GIVEAWAYS)
def test_the_target_among_the_inputs_is_left_out_and_said_first(fitladder, kind):
    table = [{**row, **GIVEAWAYS[kind](row)} for row in regression(line, 200, 2)]
    result, _ = findings(fitladder, table)
    assert result["data"]["features"] == ["x0", "x1"]
    assert result["findings"][0]["code"] == "target-in-features"
    text = fitladder.text("ladder", "t.csv", "--target", "y", "--model", "poly:degree=1", "--no-save")
    assert text.index("LEAK") < text.index("BALANCED")
    everything = ",".join(key for key in table[0] if key != "y")
    assert fitladder.ladder("t.csv", "poly:degree=1", "--features", everything)["pick"]["validation"] < 1e-9


def test_a_relabelled_class_is_left_out_unless_nothing_else_remains(fitladder):
    table = [{**row, "flag": int(row["y"] == "no")} for row in classification(line, 200)]
    assert findings(fitladder, table)[0]["data"]["features"] == ["x0", "x1"]
    result, found = findings(fitladder, [{"flag": row["flag"], "y": row["y"]} for row in table])
    assert result["data"]["features"] == ["flag"] and not found["target-in-features"]["evidence"]["left_out"]


def test_a_strong_column_stays_in_with_the_score_without_it(fitladder):
    rng = random.Random(0)
    table = [
        {**row, "odor": rng.choice("abc" if (row["y"] == "yes") != (at % 100 == 0) else "de")}
        for at, row in enumerate(classification(line, 500))
    ]
    result = fitladder.check(fitladder.write("t.csv", table), "--effort", "quick", "--metric", "brier")
    evidence = next(f["evidence"] for f in result["findings"] if f["code"] == "strong-column")
    assert "odor" in result["data"]["features"] and evidence["column"] == "odor"
    without = fitladder.ladder(
        "t.csv", result["pick"]["model"], "--ignore", "odor", "--effort", "quick", "--metric", "brier"
    )
    assert evidence["without"] == pytest.approx(without["pick"]["validation"])


def test_wrong_and_conflicting_labels(fitladder):
    table = classification(lambda x: 500 * x[0], 400)
    wrong = [at for at, row in enumerate(table) if abs(row["x0"]) > 0.5][:6]
    for at in wrong:
        table[at]["y"] = "no" if table[at]["y"] == "yes" else "yes"
    table.append({**table[-1], "y": "no" if table[-1]["y"] == "yes" else "yes"})
    result = fitladder.check(fitladder.write("t.csv", table), "--effort", "quick", "--test", 0)
    found = {finding["code"]: finding["evidence"] for finding in result["findings"] if "evidence" in finding}
    assert sorted(found["conflicting-labels"]["lines"]) == [401, 402]
    assert {at + 2 for at in wrong} <= set(found["likely-mislabelled"]["lines"])
    assert found["likely-mislabelled"]["rows"] <= 9


def test_a_code_for_missing_and_a_rare_class(fitladder):
    table = classification(line, 300)
    table = [
        {
            "x0": -200 if at % 10 == 0 else 20 + row["x0"],
            "sign": at % 3 - 1,
            "y": "odd" if at < 3 else row["y"],
        }
        for at, row in enumerate(table)
    ]
    _, found = findings(fitladder, table, "--test", 0)
    assert found["missing-code"]["evidence"] == {"value": -200, "cells": 30, "columns": ["x0"]}
    assert found["rare-class"]["evidence"]["rows"] == {"odd": 3}
    assert "missing-code" not in findings(fitladder, table, "--missing", -200)[1]


def test_a_file_that_differs_is_reported_by_column(fitladder):
    fitladder.write("same.csv", regression(line, 200, 4, seed=1))
    fitladder.write("moved.csv", [{**row, "x2": row["x2"] + 0.8} for row in regression(line, 200, 4, seed=2)])
    table = regression(line, 400, 4)
    for role, other in (("validation", "test"), ("test", "validation")):
        _, found = findings(fitladder, table, f"--{role}-file", "moved.csv", f"--{other}-file", "same.csv")
        assert list(found) == [f"{role}-shift"]
        assert [column["name"] for column in found[f"{role}-shift"]["evidence"]["columns"]] == ["x2"]


def test_predict_marks_rows_unlike_any_seen(fitladder):
    rng = random.Random(0)
    table = [
        {"a": r["x0"], "b": r["x0"] + r["x1"] / 20, "kind": rng.choice("pq"), "y": r["y"]}
        for r in regression(line, 600, 2)
    ]
    fitladder.run(
        "ladder", fitladder.write("t.csv", table[:300]), "--target", "y", "--model", "ridge", "--out", "run"
    )
    odd = [{"a": 0, "b": 0, "kind": "z"}, {"a": 5, "b": 0, "kind": "p"}, {"a": 0.9, "b": -0.9, "kind": "p"}]
    marks = [row["unfamiliar"] for row in fitladder.predict("run", fitladder.write("odd.csv", odd))]
    assert marks == ["new category: kind", "out of range: a", "far from all rows"]
    assert not any(
        row["unfamiliar"] for row in fitladder.predict("run", fitladder.write("like.csv", table[300:]))
    )


@pytest.mark.statistical
@pytest.mark.parametrize(
    ("name", "options", "code", "least"),
    [
        ("parkinsons_updrs.data", ["--target", "total_UPDRS", "--ignore", "motor_UPDRS"], "leak-subject", 10),
        ("bike_hour.csv", ["--target", "cnt"], "leak-time", 65),
        ("winequality_red.csv", ["--target", "quality"], "leak-copies", 0.63),
        ("diamonds.csv", ["--target", "price"], None, 500),
        ("mushrooms.csv", ["--target", "type"], None, 0),
        ("titanic.csv", ["--target", "Survived"], None, 0),
    ],
)
def test_real_tables(fitladder, shared, name, options, code, least):
    result = fitladder.json(
        "ladder", shared / "data/tables" / name, *options, "--model", "boost:rounds=100", "--no-save"
    )
    assert {found for found in codes(result["findings"]) if found.startswith("leak-")} == (
        {code} if code else set()
    )
    assert ("target-in-features" in codes(result["findings"])) == (name == "bike_hour.csv")
    assert result["pick"]["validation"] > least


@pytest.mark.parametrize(
    "spell",
    [
        lambda day: {"date": day.strftime("%Y%m%d")},
        lambda day: {"timestamp": (day - date(1970, 1, 1)).days * 86400},
        lambda day: {"year": day.year, "month": day.month, "day": day.day},
    ],
)
def test_a_date_that_is_written_as_numbers_is_a_date(fitladder, spell):
    table = [{**spell(row["day"]), "x": row["x"], "y": row["y"]} for row in days(lambda walk: walk)]
    assert "leak-time" in findings(fitladder, table)[1]


def test_a_copy_with_blanks_is_a_copy_and_one_wild_row_makes_none(fitladder):
    table = regression(line, 300, 2)
    copied = [{**row, "leak": row["y"] if at % 20 else ""} for at, row in enumerate(table)]
    assert findings(fitladder, copied)[0]["data"]["features"] == ["x0", "x1"]
    wild = [{**table[0], "x0": 1e6, "y": 1e6}, *table[1:]]
    assert "target-in-features" not in findings(fitladder, wild, "--test", 0)[1]


@pytest.mark.parametrize("role", ["validation", "test"])
def test_rows_that_another_file_has_too_are_not_trained_on(fitladder, role):
    table = regression(line, 300, 3, noise=1)
    fitladder.write("head.csv", table[:100])
    options = ["knn:k=1", f"--{role}-file", "head.csv"]
    overlapping, apart = (
        fitladder.ladder(fitladder.write("t.csv", rows), *options) for rows in (table, table[100:])
    )
    assert overlapping["findings"][0]["evidence"] == {"rows": 100}
    assert overlapping["ladders"] == apart["ladders"]


def test_groups_and_time_hold_across_files(fitladder):
    table = [{**row, "at": at, "site": at % 10} for at, row in enumerate(regression(line, 100))]
    fitladder.write("t.csv", table)
    fitladder.write("other.csv", [{**row, "y": 0.5} for row in table[60:63]])
    for option, left in ((["--group", "site"], 70), (["--time", "at"], 60)):
        result = fitladder.ladder("t.csv", "constant", "--validation-file", "other.csv", "--test", 0, *option)
        assert result["split"]["fit_rows"] == left
    fitladder.write("early.csv", table[:5])
    assert "do not come before" in fitladder.error(
        "check", "t.csv", "--target=y", "--time=at", "--validation-file=early.csv"
    )


def test_a_row_that_carries_the_error_is_named_and_nothing_is_called_balanced(fitladder):
    table = regression(line, 200)
    table[7]["y"] = 1e4
    result = fitladder.check(
        fitladder.write("t.csv", table), "--model", "poly:degree=1", "--test", 0, "--effort", "quick"
    )
    assert next(f["evidence"] for f in result["findings"] if f["code"] == "dominant-row") == {"line": 9}
    assert result["diagnoses"][0]["verdict"] == "inconclusive"
