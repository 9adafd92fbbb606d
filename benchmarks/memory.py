"""A build of twice the job's events under a memory limit. Usage: python -m benchmarks.memory [VISITORS [GB]]"""

import sys
from pathlib import Path

import duckdb
import yaml

from benchmarks.contenders import fresh_workspace, job_data, time_build
from benchmarks.shop_job import standard_job


def doubled(data: Path) -> Path:
    """Return the data with a twin of every visitor, which is much quicker than generating as many."""
    twins = data.with_name(f"{data.name}_doubled")
    for original in data.glob("*/*.parquet"):
        link, twin = (twins / original.parent.name / f"{prefix}{original.name}" for prefix in ("", "twin_"))
        if not link.exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            twinned = f"select * replace ('t' || visitor_id as visitor_id) from '{original}'"
            duckdb.execute(f"copy ({twinned}) to '{twin}'")
            link.hardlink_to(original)
    return twins


def main(visitors: int = 5_000_000, limit_gb: int = 6) -> None:
    job = standard_job(visitors)
    root = fresh_workspace(job, doubled(job_data(job)))
    profiles = yaml.safe_load((root / "profiles.yml").read_text())
    profiles["liftwell"]["outputs"]["duckdb"]["config_options"]["memory_limit"] = f"{limit_gb}GB"
    (root / "profiles.yml").write_text(yaml.safe_dump(profiles))
    print(f"{2 * visitors:,} visitors with memory_limit {limit_gb}GB: {time_build(root)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
