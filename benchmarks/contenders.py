"""Running Liftwell and the peer on one job, each installed as its users would, in an environment of its own."""

import json
import shutil
import subprocess
import sys
from dataclasses import asdict
from functools import cache
from pathlib import Path

import duckdb

from benchmarks.shop_job import METRICS, Job, write_data, write_workspace
from benchmarks.timing import WORK, Timing, program, time_command

CHECKOUT = Path(__file__).parent.parent
PEER_PACKAGES = ["tea-tasting==2.0.0", "ibis-framework[duckdb]==12.0.0", "duckdb", "pyarrow", "pyyaml"]


def _environment(name: str, python: str, packages: list[str]) -> Path:
    folder, uv = WORK / f"{name}_environment", program("uv")
    if not folder.exists():
        subprocess.run([uv, "venv", "--quiet", "--python", python, folder], check=True)
    options = ["--quiet", "--compile-bytecode", "--constraint", str(CHECKOUT / "constraints.txt")]
    subprocess.run([uv, "pip", "install", "--python", folder, *options, *packages], check=True)
    return folder / "bin"


@cache
def installed_liftwell() -> Path:
    return (
        _environment("liftwell", sys.executable, ["--reinstall-package", "liftwell", str(CHECKOUT)])
        / "liftwell"
    )


@cache
def peer_python() -> Path:
    """tea-tasting 2 needs Python 3.12 or later, which must be on PATH."""
    return _environment("peer", ">=3.12", PEER_PACKAGES) / "python"


def job_data(job: Job) -> Path:
    """Return the folder of a job's data, written on first use."""
    folder = WORK / f"shop_{job.visitors}_{job.days}_{len(job.tests)}_{job.countries}_{job.seed}"
    if not (folder / "complete").exists():
        write_data(job, folder)
        (folder / "complete").touch()
    return folder


def fresh_workspace(job: Job, data: Path, metrics: dict[str, tuple[str, str, str]] = METRICS) -> Path:
    root = WORK / "shop_workspace"
    shutil.rmtree(root, ignore_errors=True)
    write_workspace(job, data, root, metrics)
    return root


def time_build(root: Path) -> Timing:
    return time_command([installed_liftwell(), "build", root])


def time_peer(job: Job, data: Path) -> Timing:
    (WORK / "peer_job.json").write_text(json.dumps(asdict(job)))
    arguments = [WORK / "peer_job.json", data, WORK / "peer_results.parquet"]
    return time_command([peer_python(), "-m", "benchmarks.peer", *arguments], cwd=CHECKOUT)


def check_agreement(root: Path) -> str:
    """Exit unless both found the same visitors and unadjusted means in every arm that the peer analysed."""
    [(arms, matched, gap)] = duckdb.execute(
        """
        select count(*), count_if(peer.visitors = ours.visitors), max(abs(ours.mean / peer.mean - 1))
        from read_parquet(?) as peer
        left join read_parquet(?) as ours using (experiment, metric, variant)
        where peer.dimension = 'unadjusted'
        """,
        [str(WORK / "peer_results.parquet"), str(root / "results" / "experiment_results.parquet")],
    ).fetchall()
    if not arms or matched < arms or gap > 1e-9:
        sys.exit(f"The results differ: {matched} of {arms} visitor counts match, and means differ by {gap}")
    return f"{arms} visitor counts equal, means within {gap:.0e}"
