"""Runs the built program as a user would, in an empty folder."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = (ROOT / os.environ.get("FITLADDER", "build/fitladder")).resolve()


class Program:
    path = PROGRAM

    def __init__(self, folder):
        self.folder = folder

    def run(self, *words, status=0, **options):
        done = subprocess.run(
            [PROGRAM, *map(str, words)], cwd=self.folder, capture_output=True, text=True, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def text(self, *words):
        """Standard output with its line breaks and padding undone."""
        return " ".join(self.run(*words).stdout.split())

    def json(self, *words, **options):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self.run(*words, "--json", **options).stdout, parse_constant=refuse)

    def check(self, table, *words):
        return self.json("check", table, "--target", "y", "--no-save", *words)

    def ladder(self, table, model, *words):
        return self.json("ladder", table, "--target", "y", "--no-save", "--model", model, *words)

    def error(self, *words):
        done = self.run(*words, status=2)
        assert done.stdout == ""
        return done.stderr

    def predict(self, *words):
        return list(csv.DictReader(io.StringIO(self.run("predict", *words).stdout)))

    def write(self, name, rows, **dialect):
        """Writes a list of dictionaries as a table, and returns its name."""
        with (self.folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return name

    def held_out(self, run):
        with (self.folder / run / "predictions.csv").open(newline="") as file:
            return list(csv.DictReader(file))


@pytest.fixture
def fitladder(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def shared():
    folder = (ROOT / os.environ.get("FITLADDER_SHARED", "../shared")).resolve()
    if not folder.is_dir():
        pytest.skip("the public data is not at FITLADDER_SHARED (default ../shared)")
    return folder
