"""Colour, width, the man page and completion."""

import os
import pty
import re
import shlex
import subprocess

import pytest
from tables import line, regression


def on_terminal(fitladder, words, **environment):
    terminal, far_end = pty.openpty()
    variables = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    start = [fitladder.path, *words, "--quiet"]
    subprocess.run(
        start,
        cwd=fitladder.folder,
        stdout=far_end,
        env=variables | {"TERM": "xterm"} | environment,
        check=True,
    )
    os.close(far_end)
    with os.fdopen(terminal, "rb", 0) as screen:
        return screen.read(4000).decode().replace("\r\n", "\n")


def test_colour_only_on_a_terminal_and_not_under_no_color(fitladder):
    words = [
        "ladder",
        fitladder.write("t.csv", regression(line, 50)),
        "--target=y",
        "--model=poly:degree=0..1",
        "--no-save",
    ]
    plain, coloured = fitladder.run(*words).stdout, on_terminal(fitladder, words)
    assert "\x1b" not in plain and "\x1b[1;34mBALANCED" in coloured
    assert re.sub(r"\x1b\[[0-9;]*m", "", coloured) == plain == on_terminal(fitladder, words, NO_COLOR="1")


@pytest.mark.parametrize(("name", "target"), [("houses.csv", "price"), ("animals.csv", "animal")])
def test_reports_fit_80_columns(fitladder, examples, name, target):
    (fitladder.folder / name).symlink_to(examples / "synthetic" / name)
    models = [
        "--model=boost:rounds=50,leaves=64,rate=0.55,leaf=2,columns=0.9,l2=0.125",
        "--model=tree:depth=1..9",
    ]
    text = fitladder.run("check", name, "--target", target, *models, "--effort", "quick", "--all").stdout
    assert max(map(len, text.splitlines())) <= 80


def test_the_man_page_and_completion_know_every_option_in_the_help(fitladder):
    manual = fitladder.run("--man").stdout.replace("\\-", "-")
    script = fitladder.run("--completion").stdout

    def complete(*words):
        call = f"COMP_WORDS=(fitladder {shlex.join(words)}); COMP_CWORD={len(words)}; _fitladder"
        return subprocess.check_output(
            ["bash", "-c", f'{script}\n{call}; echo "${{COMPREPLY[@]}}"'], text=True
        ).split()

    commands = [word for word in complete("") if not word.startswith("-")]
    assert len(commands) == 11
    for command in commands:
        described = fitladder.run(command, "--help").stdout
        options = set(re.findall(r"^  (--[a-z-]+)", described, re.MULTILINE))
        assert options | {"--help"} == set(complete(command, "--"))
        assert all(f"\\&{option}" in manual for option in options)
        assert f"  fitladder {command} " in described and max(map(len, described.splitlines())) <= 80
    assert complete("check", "t.csv", "--model", "fo") == ["forest"]


def test_the_tutorial_runs(fitladder, examples):
    (fitladder.folder / "examples").symlink_to(examples)
    commands = re.findall(
        r"^    fitladder (.*)", (examples.parent / "docs/tutorial.md").read_text(), re.MULTILINE
    )
    outputs = [fitladder.run(*shlex.split(command)).stdout for command in commands]
    assert "OVERFIT" in outputs[1] and outputs[-1].startswith("id,prediction,unfamiliar\nH0001,")
