"""`train`: the worked example, the three cures, the limits on the rate, and the live chart."""

import os
import pty
import subprocess

import pytest
from tables import classification, line, parabola, regression, rungs


def train(fitladder, table, model, *words):
    return fitladder.json("train", table, "--target", "y", "--no-save", "--model", model, *words)


def one_weight(fitladder, examples, rates, epochs=3):
    model = f"sgd:rate={rates},epochs={epochs},init=2,intercept=no,scale=no"
    return train(fitladder, examples / "worked/one-weight.csv", model, "--folds", 0, "--test", 0)["traces"]


def test_one_weight_settles_bounces_and_diverges(fitladder, examples):
    expected = [
        ("converged", [2, 2.8, 2.96, 2.992], [4, 0.16, 0.0064, 0.000256]),
        ("oscillating", [2, 4, 2, 4], [4, 4, 4, 4]),
        ("diverged", [2, 4.4, 1.04, 5.744], [4, 7.84, 15.3664, 30.118144]),
    ]
    traces = one_weight(fitladder, examples, "0.1/0.25/0.3")
    for trace, (verdict, weights, losses) in zip(traces, expected, strict=True):
        assert trace["verdict"] == verdict
        assert trace["weights"][0]["values"] == pytest.approx(weights, rel=1e-5)
        assert trace["loss"] == pytest.approx(losses, rel=1e-5)
        assert (trace["rate_limit"], trace["rate_limit_is_exact"]) == (0.25, True)
        assert trace["working"]["rate"] < 0.25
        assert trace["working"]["loss"] < 0.001


@pytest.mark.parametrize("epochs", [3, 10, 60, 2000])
def test_shrinking_swings_settle_and_others_do_not(fitladder, examples, epochs):
    traces = one_weight(fitladder, examples, "0.2/0.24/0.25/0.3", epochs)
    assert {trace["verdict"] for trace in traces[:2]} <= {"improving", "converged"}
    assert [trace["verdict"] for trace in traces[2:]] == ["oscillating", "diverged"]
    assert None not in traces[3]["loss"]


@pytest.mark.parametrize("optimiser", ["plain", "momentum"])
def test_a_linear_models_limit_is_where_it_turns_unstable(fitladder, optimiser):
    table = fitladder.write("t.csv", regression(line, 200, columns=6))
    model = f"sgd:epochs=1000,scale=no,optimiser={optimiser}"
    limit = train(fitladder, table, model)["traces"][0]["rate_limit"]
    below, above = train(fitladder, table, f"{model},rate={0.99 * limit}/{1.01 * limit}")["traces"]
    assert (below["verdict"], above["verdict"]) == ("converged", "diverged")


@pytest.mark.parametrize("optimiser", ["plain", "adam"])
def test_a_networks_limit_is_of_the_right_size(fitladder, optimiser):
    table = fitladder.write("t.csv", regression(parabola, 400, columns=3))
    model = f"mlp:layers=16x16,epochs=40,optimiser={optimiser}"
    limit = train(fitladder, table, model)["traces"][0]["rate_limit"]
    below, above = train(fitladder, table, f"{model},rate={limit / 5}/{limit * 20}")["traces"]
    assert below["loss"][-1] < 0.6 * below["loss"][0]
    assert above["cure"] == "lower-rate"
    assert train(fitladder, table, above["working"]["model"])["traces"][0]["cure"] != "lower-rate"


@pytest.mark.parametrize(
    ("model", "verdict", "cure"),
    [
        ("sgd", "underfit", "richer-model"),
        ("mlp:layers=1,epochs=200", "underfit", "richer-model"),
        ("mlp:layers=16,epochs=5", "improving", "train-longer"),
        ("mlp:layers=16,epochs=60,rate=1e-7", "improving", "train-longer"),
        ("mlp:layers=16,epochs=60,rate=3,optimiser=plain", "diverged", "lower-rate"),
        ("mlp:layers=16,epochs=150", "converged", "none"),
    ],
)
def test_the_cures_are_told_apart(fitladder, model, verdict, cure):
    result = train(fitladder, fitladder.write("t.csv", regression(parabola, 1000, columns=2)), model)
    assert (result["verdict"], result["traces"][0]["cure"]) == (verdict, cure)


def test_overfitting_comes_with_the_epoch_to_stop_at(fitladder):
    table = fitladder.write("t.csv", classification(line, 400, columns=10))
    result = train(fitladder, table, "mlp:layers=32x32,epochs=60")
    trace = result["traces"][0]
    assert trace["verdict"] == "overfit"
    assert trace["validation"][trace["stop_at"]] == min(trace["validation"])
    stopped = train(fitladder, table, f"mlp:layers=32x32,epochs={trace['stop_at']}")
    assert rungs(stopped) == pytest.approx([min(trace["validation"])], rel=1e-6)


def test_the_curve_is_that_of_the_scored_model_on_any_threads(fitladder):
    table = fitladder.write("t.csv", regression(line, 300, columns=3))
    model = "mlp:layers=8,epochs=12,dropout=0/0.5,noise=0.2"
    result = train(fitladder, table, model, "--metric", "mse", "--threads", 1)
    assert [trace["loss"][-1] for trace in result["traces"]] == pytest.approx(
        rungs(result, "train"), rel=1e-5
    )
    assert result == train(fitladder, table, model, "--metric", "mse", "--threads", 3)


def test_a_run_can_be_reported_and_used(fitladder):
    table = fitladder.write("t.csv", regression(line, 100))
    text = fitladder.text("train", table, "--target", "y", "--model", "sgd", "--out", "run")
    assert "CONVERGED" in text
    assert fitladder.text("report", "run") == text
    new = fitladder.write("new.csv", [{"x0": 0.5}])
    assert float(fitladder.predict("run", new)[0]["prediction"]) == pytest.approx(1.5, abs=0.15)


def test_what_cannot_be_followed_is_refused(fitladder):
    words = ("train", fitladder.write("t.csv", regression(line, 50)), "--target", "y")
    assert "--model mlp" in fitladder.error(*words)
    assert "not fitted in epochs" in fitladder.error(*words, "--model", "tree")
    assert "at most 64" in fitladder.error(*words, "--model", "sgd:epochs=1..99")
    assert "plain, momentum, adam" in fitladder.error(*words, "--model", "sgd:optimiser=newton")


def test_a_terminal_is_shown_the_chart_while_training_goes_on(fitladder):
    table = fitladder.write("t.csv", regression(line, 2000))
    screen, terminal = pty.openpty()
    words = [fitladder.path, "train", table, "--target", "y", "--model", "mlp:epochs=1000000"]
    with subprocess.Popen(words, cwd=fitladder.folder, stderr=terminal) as program:
        os.close(terminal)
        shown = b""
        try:
            while shown.count(b"validation") < 2:
                shown += os.read(screen, 4096)
        finally:
            program.terminate()
            os.close(screen)
    assert b"A\033[J" in shown
    assert not (fitladder.folder / "fitladder-runs").exists()
