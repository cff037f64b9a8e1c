"""The run folder, and the commands that use it."""

import hashlib
import json
import os
import pty
import resource
import signal
import subprocess

import pytest
from tables import classification, line, regression


@pytest.fixture
def command(fitladder):
    name = fitladder.write("my table.csv", regression(line, 100))
    return ["ladder", name, "--target", "y", "--model", "poly:degree=0..3"]


def test_a_run_holds_what_is_needed_to_repeat_it(fitladder, command):
    result = fitladder.json(*command, "--seed", 7)
    assert result["run"] == "fitladder-runs/my_table-1"
    folder = fitladder.folder / result["run"]
    manifest = json.loads((folder / "run.json").read_text())
    data = (fitladder.folder / "my table.csv").read_bytes()
    assert manifest["inputs"]["table"]["sha256"] == hashlib.sha256(data).hexdigest()
    assert (manifest["format"], manifest["seed"], manifest["machine"]["architecture"]) == (
        1,
        7,
        os.uname().machine,
    )
    assert fitladder.text("--version") == f"fitladder {manifest['version']} ({manifest['commit']})"
    for name, digest in manifest["files"].items():
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest
    again = json.loads(fitladder.run(manifest["command"], manifest["table"], *manifest["options"]).stdout)
    assert again == {**result, "run": "fitladder-runs/my_table-2"}


def test_report_prints_the_same_without_the_table(fitladder, command):
    printed = fitladder.run(*command, "--out", "run").stdout
    (fitladder.folder / "my table.csv").unlink()
    assert fitladder.run("report", "run").stdout == printed
    assert len(fitladder.json("test", "run", "--all")["scores"]) == 4


def test_a_run_is_never_overwritten(fitladder, command):
    (fitladder.folder / "taken").mkdir()
    assert "never overwritten" in fitladder.error(*command, "--out", "taken")
    assert not list((fitladder.folder / "taken").iterdir())


def test_runs_started_at_once_each_get_a_folder(fitladder, command):
    start = [fitladder.path, *command]
    runs = [subprocess.Popen(start, cwd=fitladder.folder, stdout=subprocess.DEVNULL) for _ in range(6)]
    assert [run.wait() for run in runs] == [0] * 6
    assert sorted(os.listdir(fitladder.folder / "fitladder-runs")) == [f"my_table-{n}" for n in range(1, 7)]


def test_a_failed_write_leaves_nothing(fitladder, command):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    done = fitladder.run(*command, "--out", "run", status=2, preexec_fn=limit_files)
    assert "cannot write run" in done.stderr
    assert os.listdir(fitladder.folder) == ["my table.csv"]


def test_progress_shows_on_a_terminal_and_ctrl_c_leaves_nothing(fitladder):
    name = fitladder.write("t.csv", regression(line, 20000, 5))
    terminal, far_end = pty.openpty()
    start = [fitladder.path, "ladder", name, "--target", "y", "--model", "boost:rounds=100000"]
    process = subprocess.Popen(start, cwd=fitladder.folder, stderr=far_end)
    os.close(far_end)
    try:
        shown = b""
        while b"fitting the ladders" not in shown:
            shown += os.read(terminal, 100)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
        assert b"interrupted" in os.read(terminal, 1000)
    finally:
        process.kill()
        os.close(terminal)
    assert os.listdir(fitladder.folder) == [name]


def test_the_seal_opens_once(fitladder, command):
    pick = fitladder.json(*command, "--out", "run")["pick"]["model"]
    first, second = fitladder.json("test", "run"), fitladder.json("test", "run")
    assert first["fresh"] and [score["model"] for score in first["scores"]] == [pick]
    assert second == {**first, "fresh": False}
    every = fitladder.json("test", "run", "--all")
    assert not every["fresh"] and first["scores"][0] in every["scores"]


def test_a_run_without_sealed_rows_says_so(fitladder, command):
    fitladder.run(*command, "--test", 0, "--out", "run")
    assert "no sealed rows" in fitladder.error("test", "run")


@pytest.mark.parametrize(
    "name", ["result.json", "model.json", "model.bin", "rows.bin", "split.bin", "run.json"]
)
def test_a_damaged_run_is_refused_by_name(fitladder, command, name):
    fitladder.run(*command, "--out", "run")
    path = fitladder.folder / "run" / name
    path.write_bytes(path.read_bytes()[:-9])
    assert f"damaged: {name}" in fitladder.error("test", "run")


def test_a_newer_run_is_refused(fitladder, command):
    fitladder.run(*command, "--out", "run")
    (fitladder.folder / "run/run.json").write_text('{"format": 2}')
    assert "format 2" in fitladder.error("report", "run")


def test_predict_matches_columns_by_name_and_keeps_identifiers(fitladder):
    table = [
        {"code": code, "x": x, "y": 2 * x + 10 * (code == "7")}
        for code in ("7", "8", "b", "c")
        for x in range(9)
    ]
    options = ["--target", "y", "--type", "code=category", "--model", "poly:degree=1", "--out", "run"]
    fitladder.run("ladder", fitladder.write("t.csv", table), *options)
    new = [{"id": "007", "X": 1.5, "code": 7}, {"id": "=1+1", "X": 3, "code": 8}]
    rows = fitladder.predict("run", fitladder.write("new.csv", new), "--keep", "id")
    assert [row["id"] for row in rows] == ["007", "'=1+1"]
    assert [float(row["prediction"]) for row in rows] == pytest.approx([13, 6])
    assert "'x'" in fitladder.error("predict", "run", fitladder.write("short.csv", [{"code": 7, "z": 1}]))


def test_the_users_text_stays_text(fitladder):
    names = {"yes": '=cmd|"x",\x1b[2J', "no": "-1"}
    table = [{"x\x1b[31m": row["x0"], "y": names[row["y"]]} for row in classification(line, 100)]
    options = ["--target", "y", "--model", "poly:degree=1", "--out", "run"]
    assert "\x1b" not in fitladder.run("check", fitladder.write("t.csv", table), *options).stdout
    assert "\x1b" not in fitladder.run("inspect", "t.csv").stdout
    assert {row["prediction"] for row in fitladder.predict("run", "t.csv")} == {"-1", '\'=cmd|"x",\\x1b[2J'}
