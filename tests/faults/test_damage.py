"""One workspace that meets one fault after another, and must come out of each with the same results."""

import os
import resource
import shutil
import signal
import time

import duckdb
import pytest

from liftwell.errors import InputError
from tests.faults.shop import at, deliver, finish, new_shop, published_build, start
from tests.workspaces import assert_same_results

HEADER_BYTES, BLOCK_BYTES = 3 * 4096, 262_144


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    shop = new_shop(tmp_path_factory.mktemp("sound"))
    deliver(shop, 1)
    (shop.root / "experiments" / "adaptive.yml").unlink()  # its log would differ between builds
    return shop.build()


@pytest.fixture
def shop(sound, tmp_path):
    return at(shutil.copytree(sound.root, tmp_path / "copy", symlinks=True), sound)


def overwrite(path, offset, length):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * length)


def wait_for(process, text):
    assert any(text in line for line in process.stdout)


def damage_the_rows(warehouse):
    """Leave the catalog sound, so that the file still opens."""
    with duckdb.connect(warehouse) as connection:
        stored = "select distinct block_id from pragma_storage_info('main_liftwell.experiment_status')"
        blocks = connection.execute(f"{stored} where block_id >= 0").fetchall()
    for (block,) in blocks:
        overwrite(warehouse, HEADER_BYTES + block * BLOCK_BYTES + 100, 8)


def test_damaged_caches_are_made_again(shop, sound):
    damage_the_rows(shop.root / "warehouse.duckdb")
    with pytest.raises(InputError, match="Corrupt database file"):
        shop.build()
    caches = [
        "target/partial_parse.msgpack",
        "dbt_packages/liftwell/macros/*.sql",
        ".liftwell/feeds/*/*.parquet",
    ]
    for pattern in caches:
        assert [overwrite(path, 10, 100) for path in shop.root.glob(pattern)]
    assert_same_results(shop.build(), sound)


def cut_short(warehouse):
    os.truncate(warehouse, warehouse.stat().st_size // 2)


def never_written(warehouse):
    warehouse.write_bytes(b"")


def damage_the_log(warehouse):
    with duckdb.connect(warehouse) as connection:
        connection.execute("pragma disable_checkpoint_on_shutdown; create table numbers as from range(1000)")
    overwrite(warehouse.with_suffix(".duckdb.wal"), 500, 8)


@pytest.mark.parametrize("damage", [cut_short, never_written, damage_the_log])
def test_a_warehouse_that_cannot_be_opened_is_set_aside(shop, damage):
    warehouse = shop.root / "warehouse.duckdb"
    damage(warehouse)
    damaged = warehouse.read_bytes()
    shop.write("models/broken.sql", "{{")  # ends the run at once
    with pytest.raises(InputError, match=r"broken\.sql"):
        shop.build()
    assert min(shop.root.glob("warehouse.duckdb*")).read_bytes() == damaged
    assert not warehouse.exists()
    assert not warehouse.with_suffix(".duckdb.wal").exists()


def test_a_database_with_the_users_own_tables_is_left_alone(shop):
    shop.write("models/orders.sql", "select * from {{ source('shop', 'orders') }}")
    cut_short(shop.root / "warehouse.duckdb")
    with pytest.raises(InputError, match=r"warehouse\.duckdb cannot be read .* left alone"):
        shop.build()
    assert [path.name for path in shop.root.glob("warehouse*")] == ["warehouse.duckdb"]


def test_a_parquet_file_with_a_sound_footer_and_damaged_pages_is_named(shop):
    path = shop.root / "data" / "events" / "late.parquet"
    rows = "select range::text as visitor_id, timestamptz '2025-03-01' as event_at, 'view' as event_name from range(99)"
    duckdb.sql(rows).to_parquet(str(path))
    overwrite(path, 4, 20)
    code, output = finish(start("liftwell", "build", cwd=shop.root))
    assert code == 1
    assert "data/events/late.parquet: the Parquet file is damaged" in output


def test_plain_dbt_names_a_half_written_file_without_a_traceback(shop):
    shop.write("data/events/2.csv", "visitor_id,event_at,event_name,value\n7,2025-03-02 10:00,purch")
    code, output = finish(start("dbt", "build", cwd=shop.root))
    assert code == 1
    assert "2.csv, row 2: it has fewer than the 4 columns" in output


def test_a_second_build_is_refused(shop):
    first = start("dbt", "build", cwd=shop.root)
    try:
        wait_for(first, "Registered adapter")
        first.send_signal(signal.SIGSTOP)
        with pytest.raises(InputError, match=r"^Another build is running"):
            shop.build()
    finally:
        first.kill()
        first.communicate()


def test_ctrl_c_and_a_full_disk_leave_the_last_results(shop, sound):
    published = published_build(shop)
    build = start(
        "liftwell", "build", cwd=shop.root, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    log, before = (
        shop.root / "logs" / "dbt.log",
        (shop.root / "logs" / "dbt.log").read_bytes().count(b"START"),
    )
    while build.poll() is None and log.read_bytes().count(b"START") < before + 10:
        time.sleep(0.05)
    build.send_signal(signal.SIGINT)
    assert finish(build)[0] == 130

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    code, output = finish(start("liftwell", "build", cwd=shop.root, preexec_fn=fill_the_disk))
    assert code == 1
    assert "File too large" in output
    assert published_build(shop) == published
    assert_same_results(shop.build(), sound)
