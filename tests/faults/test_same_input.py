"""The same rows give the same tables, with everything else about the build changed at once."""

import random

from tests.faults.shop import EVENT_COLUMNS, EXPOSURE_COLUMNS, finish, new_shop, rows_of_day, start
from tests.workspaces import assert_same_results


def rows_with_ties():
    """Some visitors have two exposures, or two purchases, at the same instant."""
    days = [rows_of_day(day) for day in (1, 2, 3)]
    exposures, events = ([row for day in days for row in day[part]] for part in (0, 1))
    exposures += [(*row[:-1], "tablet") for row in exposures[::7]]
    events += [(*row[:-1], 5.0) for row in events[::3]]
    return {"exposures": (EXPOSURE_COLUMNS, exposures), "events": (EVENT_COLUMNS, events)}


def stocked(root, file_count):
    shop = new_shop(root)
    shop.configure(as_of="2025-03-04")
    shop.metric("first_order", type="first", cap=0.9, robust=True)
    shop.experiment("fixed", segments=["device"], max_segment_values=2, metrics={"primary": "bought"})
    for kind, (columns, rows) in rows_with_ties().items():
        random.Random(file_count).shuffle(rows)
        for number in range(file_count):
            shop.write_rows(f"data/{kind}/{number}.csv", columns, rows[number::file_count])
    return shop


def test_threads_order_zone_locale_and_folder_change_nothing(tmp_path):
    plain, odd = stocked(tmp_path / "plain", 1).build(), stocked(tmp_path / "café d'été [1]", 3)
    profile = (odd.root / "profiles.yml").read_text()
    odd.write("profiles.yml", profile.replace("config_options:\n", "config_options:\n        threads: 7\n"))
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    arguments = ["build", "--threads", "4", "--project-dir", odd.root, "--profiles-dir", odd.root]
    environment = {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONHASHSEED": "1"}
    code, output = finish(start("dbt", *arguments, cwd=elsewhere, environment=environment))
    assert code == 0, output
    assert_same_results(odd, plain)
    assert not list(elsewhere.iterdir())
