"""The README's own files and commands, run from a wheel in a clean environment outside the checkout."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import CHECKOUT
from tests.workspaces import Results

BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
NAMED_FILE = re.compile(r"(?:#|--) (\S+\.(?:yml|sql))\n")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a command of the clean environment."""
    home, uv = tmp_path_factory.mktemp("install"), Path(sys.executable).with_name("uv")
    constraints = ["--constraint", CHECKOUT / "constraints.txt"]
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", home, CHECKOUT], check=True)
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, home / "venv"], check=True)
    [wheel] = home.glob("*.whl")
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", home / "venv", *constraints, wheel], check=True
    )

    def run(command, cwd):
        program, *arguments = shlex.split(command, comments=True)
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        finished = subprocess.run(
            [home / "venv" / "bin" / program, *arguments],
            cwd=cwd,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout

    return run


def write_data(folder):
    """Of 400 visitors, every fifth in A buys for 50, and every second in B for 120."""
    visitors = [(f"v{number}", "AB"[number % 2], number // 2) for number in range(400)]
    spend = {visitor: (50 * (n % 5 == 0), 120 * (n % 2 == 0))[arm == "B"] for visitor, arm, n in visitors}
    files = {
        "test.csv": ["group,bought,spend,device"]
        + [f"{arm},{int(spend[visitor] > 0)},{spend[visitor]},phone" for visitor, arm, _ in visitors],
        "shop/data/exposures.csv": ["experiment,variant,visitor_id,exposed_at,device"]
        + [f"checkout,{arm},{visitor},2025-03-02 10:00,phone" for visitor, arm, _ in visitors],
        "shop/data/events.csv": ["visitor_id,event_at,event_name,value"]
        + [f"{visitor},2025-03-03 10:00,purchase,{value}" for visitor, value in spend.items() if value],
    }
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines))


def test_the_readme_from_top_to_bottom(run, tmp_path):
    write_data(tmp_path)
    printed = []
    for language, text in BLOCK.findall((CHECKOUT / "README.md").read_text()):
        if named := NAMED_FILE.match(text):
            (tmp_path / named[1]).write_text(text)
        elif language == "sh":
            printed += [run(line, tmp_path) for line in text.splitlines() if line.startswith("liftwell")]

    analyzed, _, _, reported = printed
    assert "+150.0%" in analyzed
    assert Path(tmp_path, reported.split()[-1]).is_file()
    rows = Results(tmp_path / "shop").query("select metric, mean from experiment_results where variant = 'B'")
    assert {row["metric"]: row["mean"] for row in rows} == {
        "conversion": 0.5,
        "revenue": 60,
        "large_orders": 0.5,
    }


def test_a_new_workspace_builds_at_once(run, tmp_path):
    run("liftwell init .", tmp_path)
    run("dbt build --warn-error", tmp_path)
    assert Results(tmp_path).query("select count(*) as rows from experiment_results") == [{"rows": 0}]
