"""Networks in `ladder` and `check`: regularisers, instability, and the second descent."""

import math
import random

import pytest
from tables import classification, codes, line, parabola, regression, rungs

LOOSE = "mlp:layers=48x48,epochs=120"


def one_cut(fitladder, table, models, *words):
    """Validation scores, from a cut that fits on a tenth of the rows and so leaves many to judge by."""
    named = [word for model in models[1:] for word in ("--model", model)]
    result = fitladder.ladder(table, models[0], *named, "--split", "10/90", *words)
    return [rungs(result, ladder=at)[0] for at in range(len(models))]


@pytest.mark.parametrize("cure", ["l1=0.003", "l2=0.03", "dropout=0.5", "patience=10", "noise=0.3"])
def test_each_regulariser_helps_a_network_that_overfits(fitladder, cure):
    table = fitladder.write("noisy.csv", regression(line, 2000, columns=8, noise=1.5))
    loose, cured = one_cut(fitladder, table, [LOOSE, f"{LOOSE},{cure}"])
    assert cured < 0.95 * loose


@pytest.mark.parametrize("norm", ["batch", "layer"])
def test_normalisation_curbs_a_network_that_grows_overconfident(fitladder, norm):
    table = fitladder.write("noisy.csv", classification(line, 2000, columns=8))
    model = f"{LOOSE},batch=16"
    loose, cured = one_cut(fitladder, table, [model, f"{model},norm={norm}"])
    assert cured < 0.9 * loose


@pytest.mark.parametrize("warp", ["shift=1", "crop=0.1", "rotate=10", "noise=0.5"])
def test_augmentation_helps_on_a_few_hundred_digits(fitladder, shared, warp):
    result = fitladder.json(
        *("ladder", shared / "data/tables/digits.csv", "--target", "c65", "--task", "classification"),
        *("--image", "8x8", "--split", "15/85", "--no-save"),
        *("--model", "mlp:layers=64,epochs=200", "--model", f"mlp:layers=64,epochs=200,{warp}"),
    )
    assert rungs(result, ladder=1)[0] < 0.98 * rungs(result)[0]


def test_pictures_need_their_size(fitladder):
    words = ("ladder", fitladder.write("t.csv", regression(line, 40, columns=4)), "--target", "y", "--model")
    assert "--image 8x8" in fitladder.error(*words, "mlp:shift=1")
    assert "needs 9 numeric features" in fitladder.error(*words, "mlp:shift=1", "--image", "3x3")
    assert "such as 28x28" in fitladder.error(*words, "mlp:shift=1", "--image", "4")


def test_the_training_error_is_measured_with_dropout_and_noise_off(fitladder):
    table = fitladder.write("t.csv", regression(line, 60, columns=3))
    model = "mlp:layers=8,epochs=20,dropout=0.5,noise=1"
    result = fitladder.ladder(table, model, "--validation-file", table, "--test", 0)
    assert rungs(result, "train") == pytest.approx(rungs(result), rel=1e-6)


@pytest.mark.statistical
def test_check_tries_every_regulariser_on_an_overfitting_network(fitladder):
    table = fitladder.write("noisy.csv", regression(line, 200, columns=9, noise=1.5))
    model = "mlp:layers=24x24,epochs=150"
    result = fitladder.check(table, "--model", model, "--image", "3x3", "--repeats", 1)
    tried = " ".join(rung["model"] for ladder in result["ladders"] for rung in ladder["rungs"])
    for cure in [
        "l1=",
        "l2=",
        "dropout=",
        "norm=batch",
        "norm=layer",
        "patience=",
        "noise=",
        "shift=",
        "crop=",
        "rotate=",
    ]:
        assert f"{model},{cure}" in tried
    assert result["verdict"] == "overfit"
    assert {"add dropout", "add patience"} <= {
        remedy["change"] for remedy in result["diagnoses"][0]["remedies"]
    }


@pytest.mark.parametrize("model", ["sgd:rate=3", "mlp:layers=8,epochs=30,optimiser=plain,rate=1e20"])
def test_a_diverged_fit_is_unstable_and_gets_a_rate_that_works(fitladder, model):
    table = fitladder.write("t.csv", regression(line, 100, columns=2))
    diagnosis = fitladder.check(table, "--model", model, "--effort", "quick")["diagnoses"][0]
    assert (diagnosis["verdict"], diagnosis["validation"]) == ("unstable", None)
    assert min(each["validation"] for each in diagnosis["remedies"] if "rate" in each["change"]) < 0.5
    for command in ("check", "ladder"):
        text = fitladder.text(command, table, "--target", "y", "--model", model, "--effort", "quick")
        assert "UNSTABLE" in text
        assert "nan" not in text


def test_having_nothing_to_learn_is_not_instability(fitladder):
    table = fitladder.write("t.csv", regression(lambda _: 0, 100, columns=3))
    result = fitladder.ladder(table, "mlp:layers=2/16,epochs=1/20/auto,dropout=0/0.8,norm=none/batch/layer")
    assert "unstable" not in rungs(result, "verdict")


def test_a_small_network_is_a_default_ladder_and_sgd_is_not(fitladder):
    result = fitladder.check(fitladder.write("t.csv", regression(parabola, 200)), "--effort", "quick")
    best = {ladder["family"]: rungs(result, ladder=at) for at, ladder in enumerate(result["ladders"])}
    assert "sgd" not in best
    assert min(best["mlp"]) < 0.36


@pytest.mark.statistical
def test_a_second_descent_is_reported(fitladder):
    table = fitladder.write("t.csv", regression(line, 2000, columns=10, noise=1.5))
    result = fitladder.ladder(table, "mlp:width=1/2/4/8/16/64/256,epochs=1500,rate=0.01", "--split", "5/95")
    errors = rungs(result)
    peak = errors.index(max(errors))
    assert errors[0] < errors[peak] > errors[-1]
    assert "second-descent" in codes(result["findings"])
    assert rungs(result, "verdict")[peak] == "overfit"


def people():
    """Sixty people with five near-copies each, and labels that say nothing."""
    rng = random.Random(1)
    table = []
    for person in range(60):
        centre, label = [rng.gauss(0, 1) for _ in range(8)], rng.choice(["no", "yes"])
        for _ in range(5):
            cells = {f"x{at}": value + rng.gauss(0, 0.01) for at, value in enumerate(centre)}
            table.append({"person": f"p{person}", **cells, "y": label})
    return table


def test_early_stopping_is_not_fooled_by_near_copies(fitladder):
    table = fitladder.write("people.csv", people())
    result = fitladder.ladder(table, "mlp:layers=32,epochs=100,patience=0/10", "--group", "person")
    unstopped, stopped = rungs(result)
    assert stopped < 1.3 * math.log(2) < unstopped / 2


def test_a_run_refits_its_networks_as_they_were_fitted(fitladder):
    table = fitladder.write("people.csv", people())
    words = ("--target", "y", "--group", "person", "--image", "4x2", "--repeats", 1)
    model = "mlp:layers=7/8,epochs=30,patience=5,shift=1"
    fitladder.run("ladder", table, *words, "--model", model, "--out", "both")
    opened = fitladder.json("test", "both", "--all")
    refitted = next(score for score in opened["scores"] if score["model"] != opened["pick"])
    fitladder.run("ladder", table, *words, "--model", refitted["model"], "--out", "alone")
    assert refitted["test"] == fitladder.json("test", "alone")["scores"][0]["test"]
