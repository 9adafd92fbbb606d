"""Builds killed at seeded random points. LIFTWELL_KILLS sets how many."""

import multiprocessing
import os
import random
import shutil
import signal
import threading
import time

import pyarrow.parquet as pq

from liftwell.bandits.log import read_entries
from liftwell.dbt_run import run_dbt
from liftwell.publishing.history import history_path
from tests.faults.shop import (
    REBUILDABLE,
    VISITORS_A_DAY,
    copy_without_caches,
    deliver,
    new_shop,
    published_build,
)
from tests.workspaces import assert_same_results

KILLS = int(os.environ.get("LIFTWELL_KILLS", "4"))
KILLS_PER_RECOVERY = 10
ABOUT_ALL_NODES = 90
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["dbt.cli.main"])


def build_until(root, model, seconds):
    """Build, and die by SIGKILL some CPU time after a model starts. Counting so makes a busy machine no different."""
    from dbt.task.run import ModelRunner

    def die():
        until = time.process_time() + seconds
        while time.process_time() < until:
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGKILL)

    def before_execute(runner):
        is_due = runner.node_index >= model if isinstance(model, int) else runner.node.name == model
        if is_due and killer.ident is None:
            killer.start()

    killer = threading.Thread(target=die, daemon=True)
    ModelRunner.before_execute = before_execute
    if model is None:
        killer.start()
    run_dbt(root)


def kill_point(choices):
    """Parsing and publishing write most of the files, so they get more than their share."""
    return choices.choice(
        [
            (None, choices.uniform(0, 3)),
            (choices.randint(1, ABOUT_ALL_NODES), choices.uniform(0, 0.05)),
            (choices.randint(1, ABOUT_ALL_NODES), choices.uniform(0, 0.05)),
            ("publish", choices.uniform(0, 0.5)),
        ]
    )


def recorded_verdicts(shop):
    return set(map(str, pq.read_table(history_path(shop.root)).to_pylist()))


def forget_caches(shop):
    for path in [path for pattern in REBUILDABLE for path in shop.root.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def kill_a_build(shop, choices, visitors):
    """Try points until one comes before the build's end."""
    exit_code = 0
    while exit_code == 0:
        before, verdicts = published_build(shop), recorded_verdicts(shop)
        log = read_entries(shop.root, "adaptive")
        build = PROCESSES.Process(target=build_until, args=(shop.root, *kill_point(choices)))
        build.start()
        build.join()
        exit_code = build.exitcode
        if published_build(shop) != before:
            assert shop.row("experiments", experiment="adaptive")["visitors"] == visitors
        assert log
        assert read_entries(shop.root, "adaptive")[: len(log)] == log
        assert recorded_verdicts(shop) >= verdicts
    assert exit_code == -signal.SIGKILL


def test_results_stay_whole_nothing_is_lost_and_the_next_build_recovers(tmp_path):
    shop, choices, day = new_shop(tmp_path / "shop"), random.Random(KILLS), 1
    deliver(shop, day)
    shop.build()
    for kill in range(1, KILLS + 1):
        if kill % 2:
            day += 1
            deliver(shop, day)
        if kill % KILLS_PER_RECOVERY == 3:
            forget_caches(shop)  # so that a first build is killed
        kill_a_build(shop, choices, day * VISITORS_A_DAY)
        if kill % KILLS_PER_RECOVERY == 0 or kill == KILLS:
            scratch = copy_without_caches(shop, tmp_path / f"scratch_{kill}")
            assert_same_results(shop.build(), scratch.build())
