"""What `log` says about a run, afterwards and live."""

import json
import math
import signal
import subprocess

import pytest


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def runs_of(fitladder, *words, **columns):
    return fitladder.json("log", "-", *words, input=table(**columns))["runs"]


def notes(run):
    return {finding["code"]: finding["message"] for finding in run["findings"]}


def turning(epochs=100):
    return table(
        epoch=range(epochs),
        loss=[1 / (1 + epoch) for epoch in range(epochs)],
        val_loss=[0.3 + ((epoch - 30) / 60) ** 2 for epoch in range(epochs)],
    )


def test_validation_beats_training(fitladder):
    (run,) = runs_of(fitladder, loss=[0.9, 0.7, 0.6, 0.55], val_loss=[0.7, 0.58, 0.52, 0.49])
    assert run["verdict"] == "improving"
    assert "dropout" in notes(run)["validation-beats-training"]
    assert "averaged over the epoch" in notes(run)["validation-beats-training"]


def test_loss_and_accuracy_both_rise(fitladder):
    (run,) = runs_of(
        fitladder, epoch=[1, 2, 3, 4], val_loss=[0.5, 0.45, 0.5, 0.58], val_accuracy=[0.8, 0.83, 0.84, 0.85]
    )
    assert "best at epoch 2 (0.4500), and 'val_accuracy' at epoch 4" in notes(run)["overconfidence"]


def test_a_blank_is_neither_zero_nor_divergence(fitladder):
    (run,) = runs_of(
        fitladder,
        step=[1, 1, 2, 2, 3, 3],
        loss=[0.9, "", 0.6, "", 0.4, ""],
        val_loss=["", 1, "", 0.8, "", 0.7],
    )
    assert (run["verdict"], run["best"], notes(run)) == ("improving", {"step": 3, "value": 0.7}, {})


def test_a_nan_gradient_beside_a_smooth_loss(fitladder):
    (run,) = runs_of(fitladder, step=[10, 20, 30, 40], loss=[4, 3, 2, 1], grad_norm=[1, 1, "nan", 1])
    assert run["verdict"] == "improving"
    assert "step 30" in notes(run)["hidden-nan"]


@pytest.mark.parametrize(
    ("name", "values", "guessed"),
    [
        ("val_MAPE", [0.6, 0.4, 0.3], False),
        ("val_AUC-PR", [0.5, 0.6, 0.7], False),
        ("val_zing", [1, 2, 3], True),
    ],
)
def test_direction(fitladder, name, values, guessed):
    (run,) = runs_of(fitladder, round=[1, 2, 3], **{name: values})
    assert run["best"]["step"] == 3
    assert ("direction-guessed" in notes(run)) == guessed


def test_options_overrule_the_names(fitladder):
    columns = {"tick": [5, 6, 7], "a": [3, 2, 1], "b": [1, 2, 3], "val_loss": [9, 8, 7]}
    (run,) = runs_of(
        fitladder, "--train=none", "--validation=b+tick", "--step=tick", "--better=lower", **columns
    )
    assert (run["train_series"], run["validation_series"]) == (None, "b + tick")
    assert run["best"] == {"step": 5, "value": 6}


@pytest.mark.parametrize("blank", ["", "nan", "NA"])
def test_an_empty_validation_column_means_none(fitladder, blank):
    (run,) = runs_of(fitladder, loss=[4, 3, 2, 1], val_loss=[blank] * 4)
    assert (run["verdict"], run["validation_series"], run["best"]) == ("improving", None, None)
    assert "no-validation" in notes(run)


def test_a_training_loss_beside_a_validation_score(fitladder):
    (run,) = runs_of(fitladder, loss=[6, 5, 4, 3, 2, 1], val_acc=[50, 70, 90, 85, 80, 75])
    assert (run["verdict"], run["best"]["value"]) == ("overfit", 90)


def test_nan_at_the_end_diverges_and_in_the_middle_does_not(fitladder):
    (lost,) = runs_of(fitladder, loss=[4, 3, 2, "nan"])
    (back,) = runs_of(fitladder, loss=[4, "inf", 2, 1])
    assert (lost["verdict"], back["verdict"]) == ("diverged", "improving")
    assert "the run recovered" in notes(back)["not-finite"]


def test_a_plateau_underfits_only_against_a_goal(fitladder):
    losses = [4, 2, 1, 1, 1, 1]
    assert runs_of(fitladder, val_loss=losses)[0]["verdict"] == "converged"
    assert runs_of(fitladder, "--goal=0.5", val_loss=losses)[0]["verdict"] == "underfit"


@pytest.mark.parametrize(
    ("epochs", "losses", "steps"),
    [
        ([1, 2, 3, 1, 2, 3], [8, 4, 2, 9, 5, 3], [[1, 2, 3], [1, 2, 3]]),
        ([1, 2, 3, 1, 2, 3], [8, 4, 2, 1.9, 1.8, 1.7], [[1, 2, 3, 4, 5, 6]]),
        ([1, 2, 3, 4, 3, 4, 5], [8, 4, 2, 99, 2.1, 1.8, 1.7], [[1, 2, 3, 4, 5]]),
    ],
    ids=["new run", "resumed with a fresh counter", "resumed from a checkpoint"],
)
def test_a_counter_that_goes_back(fitladder, epochs, losses, steps):
    runs = runs_of(fitladder, epoch=epochs, loss=losses, val_loss=losses)
    assert [run["validation"]["steps"] for run in runs] == steps


def test_several_logs_are_compared_best_first(fitladder):
    for name, end in (("a.csv", 3), ("b.csv", 1), ("c.csv", 2)):
        (fitladder.folder / name).write_text(table(val_loss=[9, 5, end]))
    result = fitladder.json("log", "a.csv", "b.csv", "c.csv")
    assert [run["path"] for run in result["runs"]] == ["a.csv", "b.csv", "c.csv"]
    assert result["ranking"] == [1, 2, 0]
    text = fitladder.text("log", ".")
    assert text.index("b.csv") < text.index("c.csv") < text.index("a.csv")


def test_a_diverged_run_is_no_copy_of_a_sound_one(fitladder):
    (fitladder.folder / "a.csv").write_text(table(loss=[9, 5, 3]))
    (fitladder.folder / "b.csv").write_text(table(loss=[9, "nan", "nan"]))
    assert [run["verdict"] for run in fitladder.json("log", ".")["runs"]] == ["improving", "diverged"]


def test_the_text_answers_within_eighty_columns(fitladder):
    text = fitladder.run("log", "-", input=turning()).stdout
    assert "OVERFIT" in text
    assert "0.3000 at epoch 30" in text
    assert "o validation" in text
    assert max(map(len, text.splitlines())) <= 80


def test_errors_name_the_next_step(fitladder):
    (fitladder.folder / "empty").mkdir()
    (fitladder.folder / "odd.csv").write_text(table(a=[1, 2], b=[3, 4]))
    (fitladder.folder / "prose.txt").write_text("nothing here\n")
    assert "give --train and --validation from: a, b" in fitladder.error("log", "odd.csv")
    assert "no series 'c'; choose from: a, b" in fitladder.error("log", "odd.csv", "--train", "c")
    assert "no named numbers" in fitladder.error("log", "prose.txt")
    assert "no training log" in fitladder.error("log", "empty")
    assert "cannot read absent" in fitladder.error("log", "absent")
    assert "needs PATH" in fitladder.error("log")
    assert "one log" in fitladder.error("log", "a", "b", "--follow")


def follow(fitladder, path, **streams):
    words = [fitladder.path, "log", path, "--follow", "--json"]
    return subprocess.Popen(words, cwd=fitladder.folder, stdout=subprocess.PIPE, text=True, **streams)


def test_follow_waits_for_a_file_and_exits_at_stop_at(fitladder):
    stop = fitladder.json("log", "-", input=turning())["runs"][0]["stop_at"]
    assert 30 < stop <= 50
    path = fitladder.folder / "log.csv"
    with follow(fitladder, path.name) as watcher:
        path.write_text(turning(stop + 1)[:-1])
        with pytest.raises(subprocess.TimeoutExpired):
            watcher.wait(0.5)
        with path.open("a") as file:
            file.write("\n")
        assert json.loads(watcher.communicate(timeout=60)[0])["runs"][0]["stop_at"] == stop


def test_follow_leaves_an_open_pipe(fitladder):
    with follow(fitladder, "-", stdin=subprocess.PIPE) as watcher:
        watcher.stdin.write(turning())
        watcher.stdin.flush()
        assert watcher.wait(60) == 0


def test_follow_ends_without_a_stop_when_the_log_does(fitladder):
    (fitladder.folder / "log.csv").write_text(turning(20))
    assert fitladder.json("log", "-", "--follow", input=turning(20))["runs"][0]["stop_at"] is None
    assert fitladder.json("log", "log.csv", "--follow", "--idle=1")["runs"][0]["stop_at"] is None
    assert "absent" in fitladder.error("log", "absent", "--follow", "--idle=1")


def test_follow_can_be_interrupted(fitladder):
    with follow(fitladder, "absent") as watcher:
        with pytest.raises(subprocess.TimeoutExpired):
            watcher.wait(0.3)
        watcher.terminate()
        assert watcher.wait(60) == -signal.SIGTERM


@pytest.mark.statistical
def test_a_million_steps(fitladder):
    steps = range(1_000_000)
    losses = [f"{1 + (step / 300_000 - 1) ** 2 + 0.01 * math.sin(step * step):.6f}" for step in steps]
    (run,) = runs_of(fitladder, step=steps, val_loss=losses)
    assert (run["verdict"], run["validation"]["points"]) == ("overfit", len(steps))
    assert run["best"]["value"] == min(map(float, losses))
    assert len(run["validation"]["values"]) <= 500
