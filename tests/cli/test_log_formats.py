"""One run, written in every format, must be read the same."""

import gzip
import json
import struct

import pytest

TRAIN = [0.9, 0.7, 0.5, 0.4, 0.3, 0.2]
VALIDATION = [0.875, 0.625, 0.375, 0.5, 0.625, 0.75]
POINTS = [{"e": e, "t": t, "v": v} for e, (t, v) in enumerate(zip(TRAIN, VALIDATION, strict=True), 1)]


def lines(template, head="", tail=""):
    return head + "".join(template % point + "\n" for point in POINTS) + tail


TEXTS = {
    "keras csv": lines("%(e)d,0.5,%(t)g,%(v)g\r", "epoch,accuracy,loss,val_loss\r\n"),
    "title and semicolons": lines("%(e)d;%(t)g;%(v)g", "\ufeffmy log\nepoch;loss;val_loss\n").replace(
        ".", ","
    ),
    "sparse rows": lines("%(t)g,%(e)d,\n,%(e)d,%(v)g", "train_loss,step,val_loss\n"),
    "nan for blanks": lines("%(e)d,%(t)g,nan\n%(e)d,nan,%(v)g", "step,loss,val_loss\n"),
    "validation by batch": "".join(
        f"Epoch: [{p['e']}][9/9] Loss {p['t']}\n"
        + "".join(f"Test: [{i}/3] Loss {p['v'] + (i - 2) / 8}\n" for i in (1, 2, 3))
        for p in POINTS
    ),
    "bars between fields": lines(
        "| epoch %(e)d | 200/ 900 batches | lr 5.00 | loss %(t)g | ppl 9\n"
        "| end of epoch %(e)d | valid loss %(v)g"
    ),
    "repeated header": lines("epoch,train_loss,eval_loss\n%(e)d,%(t)g,%(v)g"),
    "phase column": lines("%(e)d,train,%(t)g\n%(e)d,val,%(v)g", "epoch,phase,loss\n"),
    "metric column": lines("loss,%(t)g,%(e)d\nval_loss,%(v)g,%(e)d", "key,value,step\n"),
    "tensors in cells": lines(
        '%(e)d,"tensor(%(t)g, device=0)",tensor(%(v)g)', "Epoch,Train Loss,Valid Loss\n"
    ),
    "fastai": lines(
        "%(e)d    %(t)g    %(v)g    00:12", "starting\nepoch    train_loss    valid_loss    time\n"
    ),
    "notebook table": lines("%(e)d\t%(t)g\t%(v)g", "Epoch\tTraining Loss\tValidation Loss\n"),
    "markdown": lines(
        "| %(e)d | %(t)g | %(v)g |", "| Step | Training Loss | Validation Loss |\n|:-:|:-:|:-:|\n"
    ),
    "json lines": lines('{"train_loss": %(t)g, "test_loss": %(v)g, "coco": [1, 2], "epoch": %(e)d}'),
    "json modes": lines(
        '{"mode": "train", "epoch": %(e)d, "loss": %(t)g}\n{"mode": "val", "epoch": %(e)d, "loss": %(v)g}'
    ),
    "json lists": json.dumps(
        {"epoch": [1, 2, 3, 4, 5, 6], "history": {"loss": TRAIN, "val_loss": VALIDATION}}
    ),
    "json by epoch": json.dumps({p["e"]: {"loss": p["t"], "val_loss": p["v"]} for p in POINTS}),
    "json by phase": json.dumps(
        {
            "train": [{"epoch": p["e"], "loss": p["t"]} for p in POINTS],
            "val": [{"epoch": p["e"], "loss": p["v"]} for p in POINTS],
        }
    ),
    "trainer state": lines(
        '{"loss": %(t)g, "step": %(e)d},\n{"eval_loss": %(v)g, "eval_runtime": 3, "step": %(e)d},',
        '{\n"epoch": 6, "log_history": [\n',
        '{"train_loss": 0.5, "step": 6}]}',
    ),
    "catboost, half written": lines(
        '{"learn": [0.5, %(t)g], "iteration": %(e)d, "test": [%(v)g]},',
        '{\n"meta": {"learn_metrics": [{"name": "AUC"}, {"name": "Logloss"}], '
        '"test_metrics": [{"name": "Logloss"}]},\n"iterations": [\n',
        '{"lea',
    ),
    "keras 2": lines(
        "Epoch %(e)d/6\n\r 1/9 [>....] - ETA: 3s - loss: 7\b\b\r9/9 [=====] - 1s 3ms/step - loss: %(t)g - "
        "val_loss: %(v)g\n\nEpoch 0000%(e)d: val_loss did not improve from 0.1"
    ),
    "keras 3": lines(
        "Epoch %(e)d/6\n\x1b[1m3/9\x1b[0m \x1b[32m━━\x1b[0m 1s 3ms/step - loss: 7\n"
        "\x1b[1m9/9\x1b[0m \x1b[32m━━━━\x1b[0m 1s 3ms/step - loss: %(t)g - val_loss: %(v)g"
    ),
    "xgboost": lines("[10:00:01] [%(e)d]\tvalidation_0-logloss:%(t)g\tvalidation_1-logloss:%(v)g"),
    "lightgbm": lines(
        "[%(e)d]\ttraining's l2: %(t)g\tvalid_1's l2: %(v)g",
        tail="Early stopping, best iteration is:\n[3]\ttraining's l2: 0.5\tvalid_1's l2: 0.375\n",
    ),
    "catboost console": lines("%(e)d:\tlearn: %(t)g\ttest: %(v)g\tbest: 0.1 (0)\ttotal: 5ms\tremaining: 1s"),
    "phases on lines": lines(
        "Epoch %(e)d/6\n----------\ntrain Loss: %(t)g Acc: 0.5\nval Loss: %(v)g Acc: 0.5\n"
    ),
    "pytorch example": lines(
        "Train Epoch: %(e)d [0/60000 (0%%)]\tLoss: %(t)g\n\n"
        "Test set: Average loss: %(v)g, Accuracy: 98/100 (98%%)"
    ),
    "logger": lines(
        "2024-03-01 10:00:0%(e)d,120 INFO train.py:88 | Epoch [%(e)d/6] "
        "avg_train_loss=%(t)g, Validation Loss = %(v)g"
    ),
    "python dictionaries": lines("{'loss': %(t)g, 'epoch': %(e)d.0}\n{'eval_loss': %(v)g, 'epoch': %(e)d.0}"),
    "tqdm": lines(
        "\rEpoch %(e)d:  50%%|#  | 1/2 [00:01<00:01, loss=7, val_loss=0.01]"
        "\rEpoch %(e)d: 100%%|###| 2/2 [00:02<00:00, 1.2it/s, loss=%(t)g, val_loss=%(v)g]"
    ),
}


def assert_read(result):
    (run,) = result["runs"]
    assert run["train"]["values"] == pytest.approx(TRAIN)
    assert run["validation"]["values"] == VALIDATION
    assert (run["verdict"], run["best"]) == ("overfit", {"step": 3, "value": 0.375})


@pytest.mark.parametrize("name", TEXTS)
def test_text_formats(fitladder, name):
    (fitladder.folder / "log").write_bytes(TEXTS[name].encode())
    assert_read(fitladder.json("log", "log"))


def test_pipes_gzip_and_encodings(fitladder):
    text = TEXTS["keras 2"]
    (fitladder.folder / "log.gz").write_bytes(gzip.compress(text.encode()))
    (fitladder.folder / "wide").write_bytes(text.encode("utf-16"))
    assert_read(fitladder.json("log", "-", input=text))
    assert_read(fitladder.json("log", "log.gz"))
    assert_read(fitladder.json("log", "wide", "--encoding", "utf-16"))


def checked(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    crc ^= 0xFFFFFFFF
    return data + struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) % 2**32)


def message(number, data):
    return bytes([number << 3 | 2, len(data)]) + data


def event(step, tag, value, tensor=False):
    number = struct.pack("<f", value)
    scalar = message(8, b"\x08\x01" + message(4, number)) if tensor else b"\x15" + number
    data = bytes([0x10, step]) + message(5, message(1, message(1, tag.encode()) + scalar))
    return checked(struct.pack("<Q", len(data))) + checked(data)


def write_tree(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


EVENTS = b"".join(event(p["e"], "Loss/train", p["t"]) + event(p["e"], "Loss/val", p["v"]) for p in POINTS)
FOLDERS = {
    "events, half written": {"events.out.tfevents.1": EVENTS + event(7, "Loss/val", 0.01)[:-6]},
    "events, one damaged": {"events.out.tfevents.1": event(0, "Loss/val", 0.01)[:-1] + b"?" + EVENTS},
    "keras events": {
        f"{half}/events.out.tfevents.1": b"".join(event(p["e"], "epoch_loss", p[key], True) for p in POINTS)
        for half, key in (("train", "t"), ("validation", "v"))
    },
    "mlflow": {
        "1/a/metrics/loss": lines("1700000000000 %(t)g %(e)d"),
        "1/a/metrics/val/loss": lines("1700000000000 %(v)g %(e)d set digest"),
        "1/a/params/loss": "0.5",
    },
    "two files": {
        "learn_error.tsv": lines("%(e)d\t%(t)g", "iter\tRMSE\n"),
        "test_error.tsv": lines("%(e)d\t%(v)g", "iter\tRMSE\n"),
        "time_left.tsv": lines("%(e)d\t5", "iter\tPassed\n"),
    },
    "one run many times, among other files": {
        "checkpoint-1/log.csv": "\n".join(TEXTS["keras csv"].split("\n")[:4]) + "\n",
        "log.csv": TEXTS["keras csv"],
        "runs/events.out.tfevents.1": EVENTS,
        "config.json": '{"loss": 2, "layers": [1, 2, 3]}',
        "data.csv": "age,score\n1,2\n3,4\n",
    },
}


@pytest.mark.parametrize("name", FOLDERS)
def test_folders(fitladder, name):
    write_tree(fitladder.folder / "run", FOLDERS[name])
    assert_read(fitladder.json("log", "run/"))


def test_real_logs_agree_with_their_index(fitladder, shared):
    folder = shared / "data/logs"
    for entry in json.loads((folder / "index.json").read_text()):
        runs = fitladder.json("log", folder / entry["path"])["runs"]
        train, validation = runs[-1]["train_series"], runs[-1]["validation_series"]
        if entry["val_series"] == "val/box_loss":
            assert validation == "val/box_loss + val/cls_loss + val/dfl_loss"
            continue
        assert (train, validation) == (entry["train_series"], entry["val_series"])
        if entry["min_val"] is not None and "extra_validate" not in entry["path"]:
            best = min((run["best"]["value"], run["best"]["step"]) for run in runs)
            assert best == (entry["min_val"], entry["min_val_at"]), entry["path"]
