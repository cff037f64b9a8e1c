"""report.html, --html, --svg, and the measurements behind the charts."""

import hashlib
import html
import json
import re
import statistics
from xml.etree import ElementTree

import pytest
from tables import classification, line, parabola, regression, rungs


def save(fitladder, rows, *words, command="ladder", out="run"):
    table = fitladder.write("t.csv", rows)
    return fitladder.json(command, table, "--target", "y", "--out", out, *words)


def page(fitladder, run="run"):
    return (fitladder.folder / run / "report.html").read_text()


def charts(text):
    return set(re.findall(r"<figure id='([a-z-]*[a-z])", text))


def words_of(text):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())


def test_a_run_has_a_hashed_page_that_the_text_names(fitladder):
    save(
        fitladder, regression(parabola, 200), "--model", "poly:degree=1", "--effort", "quick", command="check"
    )
    text = fitladder.run("report", "run").stdout
    assert text.splitlines()[-1] == "Report: run/report.html"
    manifest = json.loads((fitladder.folder / "run/run.json").read_text())
    assert manifest["files"]["report.html"] == hashlib.sha256(page(fitladder).encode()).hexdigest()
    headline = re.search(r"UNDERFIT.*?\n\n", text, re.DOTALL)[0]
    assert " ".join(headline.split()) in words_of(page(fitladder))
    expected = {
        "fits",
        "refits",
        "parts",
        "dartboards",
        "remedies",
        "learning-curve",
        "families",
        "residuals",
    }
    assert charts(page(fitladder)) >= expected
    assert "fitladder check t.csv --target=y --model=poly:degree=1 --effort=quick<" in page(fitladder)


def test_pictures_are_measured_only_for_a_saved_run_and_change_nothing_else(fitladder):
    saved = save(fitladder, regression(line, 100, 3), "--model", "lasso")
    unsaved = fitladder.ladder("t.csv", "lasso")
    assert set(saved) - set(unsaved) == {"pictures", "run"}
    assert rungs(unsaved) == rungs(saved)
    assert saved["pictures"]["shrinkage"]["terms"][0]["term"] == "x0"


def test_the_page_is_the_same_on_any_number_of_threads(fitladder):
    for threads in (1, 3):
        save(
            fitladder,
            regression(parabola, 300, 2),
            "--model",
            "forest",
            "--threads",
            threads,
            out=f"r{threads}",
        )
    assert page(fitladder, "r1") == page(fitladder, "r3")


def test_the_curve_is_the_fit_and_no_sealed_row_is_drawn(fitladder):
    rows = regression(parabola, 100)
    result = save(fitladder, rows, "--model", "poly:degree=1")
    view = result["pictures"]["view"]
    unsealed = [rows[at - 2] for at in {int(row["line"]) for row in fitladder.held_out("run")}]
    assert len(unsealed) < len(rows)
    assert sorted(view["points"]) == sorted([row["x0"], row["y"]] for row in unsealed)
    slope, intercept = statistics.linear_regression(*zip(*view["points"], strict=True))
    curve, ends = view["fits"]["right"]["curve"], view["inputs"][0]
    assert [curve[0], curve[-1]] == pytest.approx([intercept + slope * ends[end] for end in ("low", "high")])


def test_a_column_that_goes_with_the_input_follows_it_along_the_curve(fitladder):
    rows = [{**row, "x1": row["x0"] + row["x1"] / 10} for row in regression(line, 200, 2)]
    rows = [{**row, "y": row["x0"] + row["x1"]} for row in rows]
    curve = save(fitladder, rows, "--model", "poly:degree=1")["pictures"]["view"]["fits"]["right"]["curve"]
    assert curve[-1] - curve[0] == pytest.approx(4, abs=0.3)


def test_the_cost_of_each_threshold_is_that_of_the_held_out_rows(fitladder):
    result = save(fitladder, classification(line, 200), "--model", "poly:degree=1", "--cost", "yes:no=4")
    rows = fitladder.held_out("run")
    assert [point[0] for point in result["pictures"]["thresholds"]] == [at / 100 for at in range(1, 100)]
    for threshold, cost in result["pictures"]["thresholds"]:
        says_yes = [(float(row["p(yes)"]) >= threshold, row["actual"]) for row in rows]
        total = says_yes.count((True, "no")) + 4 * says_yes.count((False, "yes"))
        assert cost == pytest.approx(total / len(rows), rel=1e-5)
    regions = result["pictures"]["view"]["fits"]["right"]["regions"]
    assert {cells[0] + cells[-1] for cells in regions} == {"01"}
    assert charts(page(fitladder)) >= {"regions-right", "confusion", "calibration", "thresholds"}


def test_charts_are_valid_svg_and_need_no_table(fitladder):
    name = "<b>&'\x01\uffff"
    save(fitladder, [{name: row["x0"], "y": row["y"]} for row in regression(parabola, 60)], "--model", "poly")
    (fitladder.folder / "t.csv").unlink()
    fitladder.run("report", "run", "--svg", "charts")
    files = {path.stem: ElementTree.parse(path) for path in (fitladder.folder / "charts").iterdir()}
    assert len(files) == page(fitladder).count("<figure")
    assert "<b>&'" in "".join(files["fits"].getroot().itertext())
    assert "cannot make the folder" in fitladder.error("report", "run", "--svg", "run/result.json/charts")


def test_a_log_and_an_update_have_pages(fitladder):
    epochs = [{"epoch": at, "loss": 1 / at, "val_loss": 1 / at + at / 100} for at in range(1, 60)]
    fitladder.run("log", fitladder.write("log.csv", epochs), "--html", "log.html")
    assert "at its best, 0.200, at epoch 10" in (fitladder.folder / "log.html").read_text()
    assert "cannot write" in fitladder.error("log", "log.csv", "--html", "absent/log.html")
    save(fitladder, regression(line, 20), "--model", "bayes:degree=1")
    fitladder.run("update", "run", fitladder.write("more.csv", regression(line, 5, seed=1)), "--out", "next")
    assert charts(page(fitladder, "next")) == {"belief", "lines"}


@pytest.mark.parametrize(
    "rows",
    [
        [{"x0": 1, "y": 2.5}, {"x0": 2, "y": 3.5}],
        [{"x0": at, "y": 1.5} for at in range(30)],
        [{"x0": 1e300 * at, "y": 1e-50 * (at % 7 + 0.5)} for at in range(30)],
        [{"x0": at, "y": f"class {at % 50}"} for at in range(500)],
    ],
)
def test_degenerate_tables_get_a_page_without_nonsense(fitladder, rows):
    save(fitladder, rows, "--model", "ridge")
    assert not re.search(r"\b(nan|inf|null)\b", page(fitladder))


@pytest.mark.statistical
def test_the_page_stays_under_a_megabyte(fitladder):
    models = [f"--model=boost:rounds=1..400,leaves={leaves}" for leaves in range(2, 14)]
    save(fitladder, regression(parabola, 3000), *models)
    assert len(page(fitladder).encode()) < 1_000_000
