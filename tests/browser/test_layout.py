"""Reports in a real browser, on a phone and on a desktop."""

import csv
import math
import os
import random
import shlex
import subprocess
from pathlib import Path

import pytest
from chromium import Chromium

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = (ROOT / os.environ.get("FITLADDER", "build/fitladder")).resolve()
FAULTS = (Path(__file__).parent / "faults.js").read_text()
MARKUP = "<img src=stray.png></svg><script>document.title='ran'</script>&amp;"
GALLERY = [
    line.split("fitladder ", 1)[1]
    for line in (ROOT / "docs/gallery.md").read_text().splitlines()
    if line.startswith("    fitladder ") and "--target" in line
]
COMMANDS = [
    *GALLERY,
    "check examples/synthetic/houses.csv --target price --model tree:depth=20 --effort quick",
    "check examples/synthetic/animals.csv --target animal --model knn:k=1 --effort quick",
    "check examples/synthetic/smells.csv --target edible --cost no:yes=10 --effort quick",
    "ladder examples/synthetic/houses.csv --target price --model lasso --model boost --metric r2",
    "ladder examples/worked/months.csv --target y --model poly:degree=0..5 --folds 0",
    "check names.csv --target y --effort quick",
    "ladder extremes.csv --target y --model ridge",
    "log loss.csv",
]


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    (folder / "examples").symlink_to(ROOT / "examples")
    rng = random.Random(1)
    points = [(rng.random(), rng.random()) for _ in range(300)]
    classes = [MARKUP, "W" * 200, "猫" * 40]
    rows = [(a, b, classes[int(a + b + rng.random())]) for a, b in points]
    write(folder / "names.csv", [MARKUP + "a", "M" * 300, "y"], rows)
    write(folder / "extremes.csv", ["x", "y"], [(1e12 + a, 1e-50 * (a + b)) for a, b in points])
    epochs = [(at, math.exp(-at / 20), math.exp(-at / 20) + at / 300) for at in range(200)]
    write(folder / "loss.csv", ["epoch", "loss", "val_loss"], epochs)
    return folder


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Chromium(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_report_is_tidy_and_needs_nothing_else(browser, folder, tmp_path, command):
    page = tmp_path / "run/report.html"
    place = ["--out", page.parent]
    if command.startswith("log"):
        place = ["--html", page := tmp_path / "log.html"]
    subprocess.run([PROGRAM, *shlex.split(command), *place], cwd=folder, check=True, capture_output=True)
    for width in (320, 390, 1280):
        assert browser.open(page, width) == {page.as_uri()}
        assert browser.evaluate(FAULTS) == []
    assert browser.evaluate("document.querySelectorAll('svg.chart').length") > 0
    assert browser.evaluate("document.querySelectorAll('script, img').length") == 0
    if "names.csv" in command:
        assert MARKUP in browser.evaluate("document.body.innerText")


def test_the_checks_notice_a_bad_page(browser, tmp_path):
    page = tmp_path / "bad.html"
    page.write_text(
        "<img src=stray.png><svg class=chart width=900 height=50>"
        "<text y=20>one</text><text y=22>two</text><text x=890 y=20>three</text></svg>"
    )
    assert (tmp_path / "stray.png").as_uri() in browser.open(page, 390)
    assert {fault.split(":")[0] for fault in browser.evaluate(FAULTS)} == {"overflow", "overlap", "cut off"}
