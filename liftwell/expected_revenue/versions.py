"""Training on first need or on request, and deciding which version each experiment keeps."""

import hashlib
import os
import sys
from dataclasses import asdict
from datetime import datetime
from importlib.util import find_spec
from typing import Any

import numpy as np
import pyarrow as pa

from liftwell.definitions.expected_revenue import SCORED_DAYS, ExpectedRevenue
from liftwell.definitions.values import to_utc
from liftwell.errors import InputError
from liftwell.expected_revenue import RETRAIN_VARIABLE, block_of
from liftwell.expected_revenue.store import FOLDER, ModelStore, Target, Version
from liftwell.expected_revenue.version_table import version_table
from liftwell.expected_revenue.warehouse import Warehouse
from liftwell.workspace import SETTINGS_FILE, Workspace
from stats_py.expected_revenue.backtest import EXPECTED_REVENUE
from stats_py.expected_revenue.features import EVENT_PREFIX
from stats_py.expected_revenue.training import TooLittleHistory, train

# More trials than this add time, and next to no accuracy.
MAX_TRIALS = 250_000


def settle_versions(workspace: Workspace, warehouse: Warehouse) -> pa.Table:
    """Bring the store up to date, and return a row per version with the experiments that it scores."""
    if find_spec("xgboost") is None:
        raise InputError(
            f"{SETTINGS_FILE}: expected_revenue needs XGBoost. "
            "In Liftwell's folder, run: pip install '.[expected-revenue]'"
        )
    store, block = ModelStore(workspace.root), block_of(workspace)
    pins = store.read_pins()
    versions = {number: store.read(number) for number in store.numbers()}
    is_retraining = bool(os.environ.get(RETRAIN_VARIABLE))
    starts = {
        name: workspace.utc(experiment.start)
        for name, experiment in workspace.experiments.items()
        if EXPECTED_REVENUE in experiment.metrics.listed
    }
    reach = warehouse.query("select data_through from reach")["data_through"].to_pylist()
    data_through = next(iter(reach), None) or datetime.min

    if is_retraining or not versions:
        try:
            version = _train(workspace, warehouse, data_through)
        except TooLittleHistory as lack:
            if is_retraining:
                raise InputError(f"No model was trained. {lack}") from None
            _say(f"No revenue model was trained. {lack}")
            return version_table([{"experiments": list(starts), "reason": lack.reason, "detail": str(lack)}])
        number = store.add(version)
        versions[number] = version
        trials = version.training.training_trials
        _say(f"Trained revenue model {number} on {trials:,} trials: {FOLDER}/{store.path(number).name}")

    faults = {number: version_fault(version, workspace) for number, version in versions.items()}
    usable = {number: version for number, version in versions.items() if faults[number] is None}
    current = max(usable or versions)
    kept = dict(pins)
    for name, start in starts.items():
        if usable and start <= data_through and (name not in pins or (is_retraining and faults[pins[name]])):
            kept[name] = max((n for n in usable if usable[n].data_through <= start), default=current)
            if name in pins:
                _say(f"{name} moves from revenue model {pins[name]}, which is outdated, to {kept[name]}")
    if kept != pins:
        store.write_pins(kept)
    return version_table(
        [
            {
                "model_version": number,
                "fingerprint": store.fingerprint(number),
                "is_current": number == current,
                "experiments": [name for name in starts if kept.get(name, current) == number],
                "reason": faults[number] and "model_outdated",
                "detail": faults[number] and f"{faults[number]} Change that back, or run `liftwell retrain`.",
                **_describe(version, block),
            }
            for number, version in versions.items()
        ]
    )


def _train(workspace: Workspace, warehouse: Warehouse, data_through: datetime) -> Version:
    block = block_of(workspace)
    matured = warehouse.query(
        "select visitor_id, started_at, segments, known_days, revenue from trials "
        "where is_mature order by md5(visitor_id) limit $limit",
        limit=MAX_TRIALS,
    ).sort_by([("started_at", "ascending"), ("visitor_id", "ascending")])
    if not matured.num_rows and not warehouse.query("select 1 from trials limit 1").num_rows:
        raise TooLittleHistory("no_trials", f"No event is named '{block.start_event}'.")
    started_at = matured["started_at"].to_numpy()
    limit = to_utc(block.train_before, workspace.settings.timezone) if block.train_before else data_through
    trials = warehouse.read_trials(matured, range(len(block.segments)))
    training = train(
        trials,
        matured["revenue"].to_numpy(),
        block.segments,
        SCORED_DAYS,
        block.scoring_day,
        usable_trials=int(np.count_nonzero(started_at < np.datetime64(limit))),
    )
    if block.refund_event and EVENT_PREFIX + block.refund_event not in trials.signals:
        _say(f"No trial has a '{block.refund_event}' event in its first 90 days. Check refund_event.")
    return Version(
        target=_target(block),
        segments=block.segments,
        features=tuple(workspace.models_in("trial_features")),
        feature_digests=_feature_digests(workspace),
        data_through=data_through,
        trained_through=started_at[training.training_trials - 1].item(),
        calibrated_through=started_at[training.training_trials + training.calibration_trials - 1].item(),
        training=training,
    )


def _feature_digests(workspace: Workspace) -> dict[str, str]:
    """Spacing and line ends change no feature, and differ between checkouts."""
    paths = (workspace.root / "models" / "trial_features").rglob("*.sql")
    digests = {path.stem: hashlib.sha256(b" ".join(path.read_bytes().split())).hexdigest() for path in paths}
    return {name: digests[name] for name in workspace.models_in("trial_features")}


def _target(block: ExpectedRevenue) -> Target:
    return Target(**block.model_dump(include=set(Target.model_fields)))


def version_fault(version: Version, workspace: Workspace) -> str | None:
    """Say why a version cannot score this workspace's trials, if it cannot."""
    block = block_of(workspace)
    for key, then in version.target:
        if then != getattr(block, key):
            return f"The model was trained with {key}: {then or 'not set'}."
    if lost := sorted(set(version.segments) - set(block.segments)):
        return f"The model needs the segment {lost[0]}, which is no longer listed."
    if lost := sorted(set(version.features) - set(workspace.models_in("trial_features"))):
        return f"The model needs models/trial_features/{lost[0]}.sql, which is gone."
    if edited := sorted(version.feature_digests.items() - _feature_digests(workspace).items()):
        return f"The SQL of models/trial_features/{edited[0][0]}.sql has changed since training."
    return None


def _describe(version: Version, block: ExpectedRevenue) -> dict[str, Any]:
    training = version.training
    levels = dict(zip(version.segments, training.model.encoding.levels, strict=True))
    return {
        **version.model_dump(include={"data_through", "trained_through", "calibrated_through"}),
        "horizon_days": version.target.horizon_days,
        "training_trials": training.training_trials,
        "calibration_trials": training.calibration_trials,
        "evaluation_trials": training.evaluation_trials,
        "accuracy": [asdict(day) for day in training.accuracy],
        "drivers": [asdict(driver) for driver in training.drivers],
        "score_bins": asdict(training.score_bins[block.scoring_day - 1]),
        "known_levels": [levels.get(name) for name in block.segments],
    }


def _say(message: str) -> None:
    """Past dbt's logging, which `liftwell build` and `dbt -q` turn off: training is never silent."""
    print(message, file=sys.stderr)
