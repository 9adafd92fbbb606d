"""Made-up pilots on public store panels, each tested exactly as a real one is.

    python -m benchmarks.pilot_accuracy FOLDER

FOLDER holds recruit_store_day/ and walmart_45/, whose licences keep them out of this repository.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

import duckdb
import numpy as np

from stats_py.pilots.panel import TURNOVER, Design, Panel
from stats_py.pilots.results import Placebos
from stats_py.pilots.simulate import inject
from stats_py.pilots.trial import Trial
from stats_py.pilots.validation import validate

INJECTED_LIFT = 0.05
# name -> file, its store, date and turnover, and the days between dates
PUBLIC_PANELS = {
    "geolift": ("geolift/geolift_test.csv", "location, date::date, Y::double", 1),
    "recruit": (
        "recruit_store_day/air_visit_data.csv.gz",
        "air_store_id, visit_date::date, visitors::double",
        1,
    ),
    "walmart": ("walmart_45/*.csv", "Store, strptime(Date, '%d-%m-%Y')::date, Weekly_Sales::double", 7),
}


@dataclass(frozen=True)
class Study:
    panel: str
    stores: int
    launches: range
    runs_per_launch: int


@dataclass(frozen=True)
class Accuracy:
    false_positives: float
    mean_lift_found: float
    error_sd: float


STUDIES = (Study("recruit", 20, range(276, 451, 14), 31), Study("walmart", 5, range(62, 140, 4), 20))


def public_panel(folder: Path, name: str) -> Panel:
    path, columns, step = PUBLIC_PANELS[name]
    stores, dates, values = (
        duckdb.read_csv(str(folder / path), all_varchar=True).select(columns).fetchnumpy().values()
    )
    store_ids, store = np.unique(np.array(stores, dtype=str), return_inverse=True)
    days = np.array(dates, dtype="datetime64[D]")
    period = (days - days.min()).astype(int) // step
    turnover = np.full((len(store_ids), period.max() + 1), np.nan)
    turnover[store, period] = values
    return Panel(store_ids, days.min().item(), step, {"turnover": turnover}, (TURNOVER,))


def run_study(panel: Panel, study: Study, methods: tuple[str, ...] | None = None) -> dict[str, Accuracy]:
    """Lift random stores for four weeks. A false positive is an interval that misses the true lift.

    Without `methods`, try all, and also `frozen`: the one that validation chooses at each launch.
    """
    rng, runs = np.random.default_rng(0), defaultdict(list)
    for launch in study.launches:
        start = panel.date_of(launch)
        blank = Design(start, start + timedelta(weeks=4), (), selection=())
        eligible, frozen = panel.store_ids[Trial(panel, blank).is_donor], None
        for _ in range(study.runs_per_launch):
            design = replace(blank, stores=tuple(rng.choice(eligible, study.stores, replace=False)))
            trial = Trial(inject(panel, design, turnover=INJECTED_LIFT), design)
            comparison = trial.compare_pilot(TURNOVER)
            placebos = Placebos(trial, comparison)
            untreated = rng.random((20, len(comparison.donors))).argsort(axis=1)[:, : study.stores]
            for method in methods or trial.methods():
                [ratio] = comparison.outcome(method, comparison.pilot_group).ratios()
                test = placebos.test(ratio, placebos.outcome(method))
                others = comparison.outcome(method, untreated).ratios()
                is_false = not test.lift_low <= INJECTED_LIFT <= test.lift_high
                # Twenty more groups in each run pin the variance down.
                runs[method].append((is_false, ratio - 1, np.nanmean(np.log(others) ** 2)))
            if methods is None and (frozen := frozen or validate(trial).method):
                runs["frozen"].append(runs[frozen][-1])
    means = {method: np.mean(found, axis=0) for method, found in runs.items()}
    return {method: Accuracy(false, lift, variance**0.5) for method, (false, lift, variance) in means.items()}


def main(folder: Path) -> None:
    for study in STUDIES:
        found = run_study(public_panel(folder, study.panel), study)
        print(f"{study.panel}: {len(study.launches) * study.runs_per_launch} pilots of {study.stores} stores")
        for method, row in found.items():
            print(
                f"  {method:18} false positives {row.false_positives:.1%}, "
                f"{INJECTED_LIFT:.0%} found as {row.mean_lift_found:.2%}, "
                f"error {row.error_sd:.1%}, "
                f"variance {(row.error_sd / found['nearest_levels'].error_sd) ** 2:.2f} of nearest_levels"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
