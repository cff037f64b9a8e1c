"""Held-out rows teach nothing, and the split obeys classes, groups and time."""

import random
import struct
from collections import Counter, defaultdict
from datetime import date, timedelta

import pytest
from tables import classification, line, regression, rungs

MODELS = ["poly:degree=2", "ridge:lambda=0.1", "lasso:lambda=0.01", "spline:smooth=1", "knn:k=3"]
MODELS += ["tree:depth=4", "forest:trees=5", "boost:rounds=20", "ridge:lambda=0.1,target=log"]


def mixed(rows, seed=0):
    rng = random.Random(seed)
    table = regression(lambda x: 6 + x[0] + x[1] ** 2, rows, 2, seed=seed)
    return [
        {**row, "kind": rng.choice("abc"), "x1": row["x1"] if rng.random() > 0.1 else ""} for row in table
    ]


def open_rows(fitladder, run, table):
    """The rows that were validated on, by repeat and fold."""
    folds = defaultdict(list)
    for held in fitladder.held_out(run):
        folds[held["repeat"], held["fold"]].append(table[int(held["line"]) - 2])
    return folds


def save(fitladder, run, table, *words, model="constant", **dialect):
    name = fitladder.write(f"{run}.csv", table, **dialect)
    return fitladder.json("ladder", name, "--target", "y", "--model", model, "--out", run, *words)


@pytest.mark.parametrize("model", MODELS)
def test_changing_validation_or_sealed_rows_leaves_the_model_alone(fitladder, model):
    table = [{**row, "when": when} for when, row in enumerate(mixed(200))]
    changed = table[:120] + [{**row, "x0": 1e6, "x1": "", "kind": "ab", "y": 1e6} for row in table[120:]]
    fitladder.write("new.csv", mixed(30, seed=1))
    for run, rows in (("plain", table), ("changed", changed)):
        save(fitladder, run, rows, "--time", "when", "--split", "60/20/20", model=model)
    assert fitladder.predict("plain", "new.csv") == fitladder.predict("changed", "new.csv")


@pytest.mark.parametrize("model", MODELS)
def test_a_wild_held_out_cell_leaves_its_fold_alone(fitladder, model):
    """Groups hold the split still while one cell changes; the fold's other rows must not notice."""
    table = [{**row, "site": f"site {number // 4}"} for number, row in enumerate(mixed(200))]
    options = ["--group", "site", "--test", 0, "--repeats", 1]
    save(fitladder, "plain", table, *options, model=model)
    save(fitladder, "changed", [{**table[0], "x0": 1e6, "y": 1e6}, *table[1:]], *options, model=model)
    plain, changed = ({row["line"]: row for row in fitladder.held_out(run)} for run in ("plain", "changed"))
    same_fold = [at for at, row in plain.items() if row["fold"] == plain["2"]["fold"] and at != "2"]
    assert len(same_fold) == 39
    assert [plain[at] for at in same_fold] == [changed[at] for at in same_fold]
    assert any(plain[at] != changed[at] for at in plain if at != "2")


def test_sealed_targets_reach_no_part_of_a_check(fitladder):
    table = mixed(150)
    save(fitladder, "run", table)
    opened = {int(row["line"]) - 2 for row in fitladder.held_out("run")}
    assert len(opened) == 135
    changed = [row if at in opened else {**row, "y": -1e6} for at, row in enumerate(table)]
    results = [
        fitladder.check(fitladder.write("t.csv", rows), "--effort", "quick") for rows in (table, changed)
    ]
    assert results[0] == results[1]


def test_resaving_or_reordering_seals_the_same_rows(fitladder):
    table = mixed(120) + mixed(30)  # the last 30 are copies
    shuffled = random.Random(1).sample(table, len(table))
    resaved = [
        {key.upper(): str(row[key]).upper().replace(".", ",") for key in reversed(row)} for row in shuffled
    ]
    first = save(fitladder, "first", table, model="boost:rounds=20")
    save(fitladder, "resaved", resaved, "--seed", 5, model="boost:rounds=20", delimiter=";")
    reordered = save(fitladder, "reordered", shuffled, model="boost:rounds=20")

    def unsealed(run, rows):
        return Counter(
            row["y"]
            for (repeat, _), fold in open_rows(fitladder, run, rows).items()
            if repeat == "1"
            for row in fold
        )

    assert unsealed("first", table) == unsealed("resaved", shuffled)
    assert sum(unsealed("first", table).values()) == 135
    assert first["ladders"] == reordered["ladders"]


def test_the_seed_moves_the_folds(fitladder):
    name = fitladder.write("t.csv", mixed(100))
    assert rungs(fitladder.ladder(name, "poly:degree=1")) != rungs(
        fitladder.ladder(name, "poly:degree=1", "--seed", 1)
    )


def test_a_rare_class_is_in_every_fold(fitladder):
    table = [{**row, "y": "yes" if at < 6 else "no"} for at, row in enumerate(regression(line, 200))]
    save(fitladder, "run", table)
    folds = open_rows(fitladder, "run", table)
    assert len(folds) > 5
    assert all(len(rows) == 36 and any(row["y"] == "yes" for row in rows) for rows in folds.values())


@pytest.mark.parametrize("folds", ["5", "loo"])
def test_groups_stay_whole(fitladder, folds):
    rng = random.Random(0)
    table = [{**row, "person": f"p{rng.randrange(30)}"} for row in classification(line, 300)]
    result = save(fitladder, "run", table, "--group", "person", "--folds", folds)
    assert "person" not in result["data"]["features"]
    sizes = Counter(row["person"] for row in table)
    for rows in open_rows(fitladder, "run", table).values():
        assert all(count == sizes[person] for person, count in Counter(row["person"] for row in rows).items())


@pytest.mark.parametrize(("gap", "days"), [("0", 0), ("1", 1), ("48h", 2)])
def test_no_day_is_cut_in_two_and_the_gap_is_in_time(fitladder, gap, days):
    """The target is the day's number, so the constant's prediction tells which days it was fitted on."""
    table = [
        {"day": date(2026, 3, 1) + timedelta(day), "x": at, "y": day} for day in range(10) for at in range(7)
    ]
    random.Random(0).shuffle(table)
    save(fitladder, "run", table, "--time", "day", "--gap", gap, "--folds", 2, "--test", 0)
    folds = defaultdict(list)
    for row in fitladder.held_out("run"):
        folds[row["fold"]].append(row)
    assert len(folds) == 2
    for rows in folds.values():
        per_day = Counter(int(row["actual"]) for row in rows)
        assert set(per_day.values()) == {7}
        assert float(rows[0]["prediction"]) == pytest.approx((min(per_day) - days - 1) / 2)


def test_the_latest_rows_are_sealed(fitladder):
    table = [{"when": when, "x": when % 7, "y": when} for when in range(100)]
    save(fitladder, "run", table[::-1], "--time", "when")
    sealed_error = sum((y - 44.5) ** 2 for y in range(90, 100)) / 10
    assert fitladder.json("test", "run")["scores"][0]["test"] == pytest.approx(sealed_error**0.5)


def test_separate_files(fitladder):
    fitladder.write("validation.csv", [{"y": 5, "x": 1}, {"y": 7, "x": 2}])
    fitladder.write("test.csv", [{"x": 1, "y": 12}])
    files = ["--validation-file", "validation.csv", "--test-file", "test.csv", "--metric", "mae"]
    result = save(fitladder, "run", [{"x": x, "y": x % 5} for x in range(20)], *files)
    assert rungs(result) == [4]
    assert fitladder.json("test", "run")["scores"][0]["test"] == 10


def test_the_stored_rows_are_as_documented(fitladder):
    save(fitladder, "run", [{"x": x + 0.5, "y": 2 * x} for x in range(20)])
    values = struct.unpack("<40d", (fitladder.folder / "run/rows.bin").read_bytes())
    assert sorted(zip(values[:20], values[20:], strict=True)) == [(x + 0.5, 2 * x) for x in range(20)]


@pytest.mark.parametrize("table", [mixed(300), classification(line, 300)], ids=["numbers", "classes"])
def test_threads_do_not_change_the_result(fitladder, table):
    name = fitladder.write("t.csv", table)
    files = []
    for threads in (1, 2, 7):
        options = ["--model", "forest:trees=10", "--effort", "quick", "--subsets", 50, "--threads", threads]
        fitladder.run("check", name, "--target", "y", *options, "--out", threads)
        folder = fitladder.folder / str(threads)
        files.append({path.name: path.read_bytes() for path in folder.iterdir() if path.name != "run.json"})
    assert files[0] == files[1] == files[2]
