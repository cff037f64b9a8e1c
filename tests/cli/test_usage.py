"""What the command line guesses, says and refuses."""

import subprocess
import sys

import pytest
from tables import codes, line, regression, rungs


def test_inspect(fitladder, examples):
    result = fitladder.json("inspect", examples / "synthetic/houses.csv")
    columns = {column["name"]: column for column in result["columns"]}
    assert result["rows"] == 1500
    types = [columns[name]["type"] for name in ("listed", "district", "area", "remarks")]
    assert types == ["date", "category", "number", "text"]
    lines = (examples / "synthetic/houses.csv").read_text().splitlines()
    assert columns["built"]["missing"] == sum(row.split(",")[5] == "" for row in lines)


def test_identifiers_and_free_text_are_left_out_and_that_is_said(fitladder, examples):
    command = [
        "ladder",
        examples / "synthetic/houses.csv",
        "--target",
        "PRICE",
        "--model",
        "constant",
        "--no-save",
    ]
    assert not {"id", "remarks"} & set(fitladder.json(*command)["data"]["features"])
    assert "'id' (identifiers), 'remarks' (free text)" in fitladder.text(*command)
    assert fitladder.json(*command, "--features", "area, id")["data"]["features"] == ["id", "area"]


def test_the_examples_are_what_their_generator_writes(examples, tmp_path):
    subprocess.run([sys.executable, examples / "synthetic/generate.py", tmp_path], check=True)
    for name in ("houses.csv", "smells.csv", "animals.csv"):
        assert (tmp_path / name).read_text() == (examples / "synthetic" / name).read_text()


def test_standard_input_without_a_header(fitladder):
    rows = "".join(f"{x};{x},5\n" for x in (3, 1, 4, 1, 5, 9, 2, 6))
    result = fitladder.json("ladder", "-", "--target", "c2", "--model", "poly:degree=1", input=rows)
    assert result["run"] == "fitladder-runs/stdin-1"
    assert rungs(result) == pytest.approx([0], abs=1e-9)


@pytest.mark.parametrize(
    ("targets", "task"),
    [
        ([0, 1] * 30, "classification"),
        (list(range(10)) * 12, "classification"),
        ([3] * 3 + [4] * 10 + [5] * 50 + [6] * 45 + [7] * 12, "regression"),
        ([0] * 60 + [1] * 30 + [2] * 15 + [3] * 10, "regression"),
    ],
)
def test_codes_are_classes_and_counts_are_numbers(fitladder, targets, task):
    name = fitladder.write("t.csv", [{"x": at % 7 / 2, "y": y} for at, y in enumerate(targets)])
    assert fitladder.ladder(name, "constant")["data"]["task"] == task
    other = "regression" if task == "classification" else "classification"
    assert fitladder.ladder(name, "constant", "--task", other)["data"]["task"] == other


def test_rows_without_a_target_are_counted(fitladder):
    table = [{**row, "y": "" if at in (4, 9) else row["y"]} for at, row in enumerate(regression(line, 50))]
    result = fitladder.ladder(fitladder.write("t.csv", table), "constant")
    assert result["data"]["rows"] == 48
    assert "missing-target" in codes(result["findings"])
    assert "2 rows are set aside, having no 'y'; the first is on line 6" in result["findings"][0]["message"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--target prise", "'price'"),
        ("--target price --ignore distrct", "'district'"),
        ("--target price --fold 3", "did you mean --folds?"),
        ("--target price --model bost", "did you mean 'boost'?"),
        ("--target price --model tree:dept=3", "did you mean 'depth'?"),
        ("--target price --model knn:k=1,3", "slashes"),
        ("--target price --model knn:k=0", "k must be at least 1"),
        ("--target price --model knn:k=1..99999", "limit of 2000 rungs"),
        ("--target price --metric auc", "--task classification"),
        ("--target price --folds 1", "--split makes one cut"),
        ("--target price --folds leave:3", "limit is 50,000"),
        ("--target price --folds 3 --split 8/1/1", "contradict"),
        ("--target price --gap 3", "--gap needs --time"),
        ("--target price --time listed --gap 400d", "shorten --gap"),
        ("--target price --time district", "needs numbers or dates"),
        ("--target price --group garden --folds 3", "2 groups cannot make 3 folds"),
        ("--target price --features price", "give the answer away"),
        ("--target district --task regression", "not as numbers"),
        ("--target remarks", "classes"),
        ("--target price --at 5", "does not take --at"),
        ("--target", "needs a value"),
        ("", "--target"),
    ],
)
def test_bad_usage_names_the_fault_and_the_next_step(fitladder, examples, words, message):
    assert message in fitladder.error("check", examples / "synthetic/houses.csv", *words.split())
    assert not list(fitladder.folder.iterdir())


DEGENERATE = {
    "two rows": [{"x": 1.5, "y": 2.5}, {"x": 2.5, "y": 4.25}],
    "constant target": [{"x": x / 3, "y": 7} for x in range(40)],
    "constant feature": [{"x": 1, "y": y / 3} for y in range(40)],
    "no features": [{"y": y / 3} for y in range(40)],
    "a class of one": [{"x": x / 3, "y": "rare" if x == 5 else "ab"[x % 2]} for x in range(40)],
    "huge features": [{"x": x * 1e298, "y": x + x % 3 / 2} for x in range(40)],
    "an exact line": [{"x": x / 4, "y": x / 2} for x in range(40)],
}


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_tables_get_an_answer(fitladder, name):
    result = fitladder.json(
        "check", fitladder.write("t.csv", DEGENERATE[name]), "--target", "y", "--out", "run"
    )
    assert result["pick"]["validation"] >= 0
    assert "nan" not in fitladder.text("report", "run", "--all").split()
    assert all(row["prediction"] for row in fitladder.predict("run", "t.csv"))
