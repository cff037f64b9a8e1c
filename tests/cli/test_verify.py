"""The seal across runs, and `verify`."""

import hashlib
import json

import pytest
from tables import classification, codes, line, regression


def make(fitladder, table, *words, run="run", model="poly:degree=0..2"):
    name = fitladder.write("t.csv", table)
    return fitladder.json("ladder", name, "--target", "y", "--model", model, "--out", run, *words)


def failures(fitladder, run="run"):
    result = json.loads(fitladder.run("verify", run, "--json", status=1).stdout)
    return [(group["name"], failure) for group in result["groups"] for failure in group["failures"]]


def forge(folder, name, change):
    """Changes a file and makes the hashes agree, so that only the arithmetic can tell."""
    old = (folder / name).read_bytes()
    new = change(old.decode()).encode()
    assert new != old
    (folder / name).write_bytes(new)
    body = (folder / "run.json").read_text().rsplit(',\n  "sha256"', 1)[0]
    body = body.replace(hashlib.sha256(old).hexdigest(), hashlib.sha256(new).hexdigest())
    (folder / "run.json").write_text(
        f'{body},\n  "sha256": "{hashlib.sha256(body.encode()).hexdigest()}"\n}}\n'
    )


def test_rows_opened_for_another_run_are_no_fresh_test(fitladder):
    table = regression(line, 200)
    make(fitladder, table, run="runs/first")
    make(fitladder, table[::-1], "--seed", 3, run="runs/second", model="ridge")
    make(fitladder, regression(line, 200, seed=1), run="runs/other")
    assert fitladder.json("test", "runs/first")["fresh"]
    second = fitladder.json("test", "runs/second")
    assert not second["fresh"] and second["findings"][0]["evidence"] == {"run": "first", "rows": 20}
    make(fitladder, [{**row, "square": row["x0"] ** 2} for row in table], run="runs/wider")
    assert not fitladder.json("test", "runs/wider")["fresh"]
    other = fitladder.json("test", "runs/other")
    assert other["fresh"] and not other["findings"]


def test_a_test_score_far_worse_than_validation_is_a_fault_of_the_process(fitladder):
    fitladder.write("test.csv", [{**row, "y": row["y"] + 2} for row in regression(line, 100, seed=1)])
    make(fitladder, regression(line, 200), "--test-file", "test.csv")
    assert codes(fitladder.json("test", "run")["findings"]) == {"test-worse", "test-shift"}
    assert "not a cue to tune again" in fitladder.text("test", "run")


WORKED = {
    "delivery": "ladder delivery.csv --target minutes --validation-file delivery-check.csv --test 0"
    " --metric mae --model poly:degree=0/1/5",
    "months": "ladder months.csv --target y --time month --split 6/2/2 --model poly:degree=0..5",
    "months, two out": "ladder months.csv --target y --ignore month --test 0 --folds leave:2"
    " --model poly:degree=0..2",
    "one weight": "train one-weight.csv --target y --folds 0 --test 0"
    " --model sgd:rate=0.1/0.25/0.3,epochs=3,init=2,intercept=no,scale=no",
}


@pytest.mark.parametrize(("name", "fits"), list(zip(WORKED, (3, 5, 3, 3), strict=True)))
def test_the_worked_examples_verify_exactly(fitladder, examples, name, fits):
    words = [examples / "worked" / word if word.endswith(".csv") else word for word in WORKED[name].split()]
    fitladder.run(*words, "--out", "run")
    result = fitladder.json("verify", "run")
    assert result["passed"] and result["exact"] == {"redone": fits, "passed_over": 0}
    assert result["checks"] == sum(group["checks"] for group in result["groups"]) > 10


@pytest.mark.parametrize(
    "words",
    [
        "--model ridge:lambda=0.1/1 --weight w --metric r2",
        "--group site --folds loo",
        "--time when --gap 3",
        "--cost under=3",
        "--folds 0",
        "--model boost:rounds=5,target=log --split 80/10/10",
    ],
)
def test_numeric_runs_verify(fitladder, words):
    table = [
        {**row, "y": row["y"] + 9, "w": 1 + at % 3, "site": at % 11, "when": at // 2}
        for at, row in enumerate(regression(line, 120, 2))
    ]
    make(fitladder, table, "--features", "x0,x1", *words.split())
    fitladder.run("test", "run")
    assert fitladder.json("verify", "run")["passed"]


@pytest.mark.parametrize("option", ["--metric=auc", "--metric=logloss", "--cost=yes:no=4"])
def test_runs_on_classes_verify(fitladder, option):
    make(fitladder, classification(line, 200), option)
    assert {group["name"]: group["checks"] for group in fitladder.json("verify", "run")["groups"]}[
        "scores"
    ] == 1


def test_gradient_descent_on_standardised_columns_verifies(fitladder):
    name = fitladder.write("t.csv", [{**row, "x0": 40 + 9 * row["x0"]} for row in regression(line, 50, 2)])
    fitladder.run("train", name, "--target", "y", "--model", "sgd:rate=0.1,epochs=20", "--out", "run")
    assert fitladder.json("verify", "run")["exact"]["redone"] == 1


def test_any_altered_byte_fails(fitladder):
    make(fitladder, regression(line, 50))
    fitladder.run("test", "run")
    for path in sorted((fitladder.folder / "run").iterdir()):
        intact = path.read_bytes()
        middle = len(intact) // 2
        for altered in (intact[:middle] + bytes([intact[middle] ^ 1]) + intact[middle + 1 :], intact + b" "):
            path.write_bytes(altered)
            assert [path.name in failure for _, failure in failures(fitladder)] == [True]
        path.write_bytes(intact)
    assert fitladder.json("verify", "run")["passed"]


def test_forged_scores_are_caught_by_arithmetic(fitladder):
    table = regression(line, 50)
    pick = make(fitladder, table)["pick"]["validation"]
    forge(fitladder.folder / "run", "result.json", lambda text: text.replace(repr(pick), repr(0.99 * pick)))
    assert [group for group, _ in failures(fitladder)] == ["scores"]
    flat = make(fitladder, table, run="again")["ladders"][0]["rungs"][0]["validation"]
    forge(
        fitladder.folder / "again", "result.json", lambda text: text.replace(repr(flat), repr(1.00001 * flat))
    )
    assert [group for group, _ in failures(fitladder, "again")] == ["exact"]


def test_a_sealed_row_among_the_validation_rows_is_caught(fitladder):
    make(fitladder, regression(line, 50))
    lines = [row["line"] for row in fitladder.held_out("run")]
    sealed = next(str(number) for number in range(2, 52) if str(number) not in lines)
    forge(
        fitladder.folder / "run",
        "predictions.csv",
        lambda text: text.replace(f"\n{lines[0]},", f"\n{sealed},", 1),
    )
    assert [group for group, _ in failures(fitladder)] == ["split"]
