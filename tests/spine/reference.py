"""The reduction from events to moments, written the plain and slow way, as the oracle for the SQL."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

NEVER = datetime.max
INSTANT = timedelta(microseconds=1)


@dataclass
class Visitor:
    id: str
    variant: str
    device: str
    account: str
    exposed_at: datetime
    entered_at: datetime
    unit: str = ""
    assigned_at: datetime = NEVER


class Reference:
    def __init__(self, world):
        self.world = world
        owners = defaultdict(set)
        for device, person in world.links:
            if device != person:
                owners[device].add(person)
        people = set().union(*owners.values())
        self.person = {
            device: min(of) for device, of in owners.items() if len(of) == 1 and device not in people
        }
        self.events, seen = defaultdict(list), set()
        dated = [row for rows in world.events.values() for row in self.with_dates_moved(rows)]
        delivered = [row for row in dated if row[0] and row[1] < world.as_of]
        for visitor, time, name, value, event_id in sorted(delivered, key=lambda row: row[1]):
            if event_id is None or (visitor, name, event_id) not in seen:
                seen.add((visitor, name, event_id))
                self.events[self.person.get(visitor, visitor), name].append((time, value))

    def with_dates_moved(self, rows):
        """On the grid, half of a name's times in a small file can be midnights in UTC, and so count as dates."""
        rounds = Counter(row[2] for row in rows)
        midnights = Counter(row[2] for row in rows if row[1].hour == 0)
        for visitor, time, name, *rest in rows:
            is_piled = midnights[name] == rounds[name] or midnights[name] >= max(3, rounds[name] / 2)
            day_end = max(self.midnight_after(time.date()), time + timedelta(days=1)) - INSTANT
            yield (visitor, day_end if is_piled and time.hour == 0 else time, name, *rest)

    def date(self, time):
        return time.replace(tzinfo=UTC).astimezone(ZoneInfo(self.world.timezone)).date()

    def midnight_after(self, date):
        local = datetime(date.year, date.month, date.day, tzinfo=ZoneInfo(self.world.timezone)) + timedelta(1)
        return local.astimezone(UTC).replace(tzinfo=None)

    def enrol(self, name):
        """Return the analysed visitors, and how many were left out after a usable exposure, by reason."""
        test = self.world.experiments[name]
        end = min(test.get("end", NEVER), self.world.as_of)
        seen = defaultdict(list)
        for experiment, variant, visitor, time, device, account in self.world.exposures:
            if experiment == name and variant and test["start"] <= time < end:
                seen[self.person.get(visitor, visitor)].append((time, variant, account, device))
        visitors, left_out, exposed = [], Counter(), defaultdict(list)
        for person, rows in seen.items():
            if not (usable := [row for row in rows if row[1] in test["variants"]]):
                continue
            time, variant, account, device = min(usable, key=self._first_by_time_then_text(test))
            steps = [at for at, _ in self.events[person, test.get("trigger")] if time <= at < end]
            visitor = Visitor(person, variant, device, account, time, min(steps, default=time))
            visitor.unit = account if "cluster" in test else person
            exposed[visitor.unit].append(visitor)
            if "trigger" in test and not steps:
                left_out["not_triggered"] += 1
            elif len({row[1] for row in rows}) > 1 and test.get("multiple_variants") != "first":
                left_out["multiple_variants"] += 1
            else:
                visitors.append(visitor)
        units = defaultdict(list)
        for visitor in visitors:
            units[visitor.unit].append(visitor)
        kept = []
        for unit, members in units.items():
            if len({member.variant for member in members}) > 1:
                left_out["cluster_in_several_variants"] += len(members)
                continue
            assigned_at = min(member.exposed_at for member in exposed[unit])
            alike = [member for member in exposed[unit] if member.variant == members[0].variant]
            first = min(alike, key=lambda member: (member.exposed_at, member.device or "~"))
            for member in members:
                member.assigned_at, member.device = assigned_at, first.device
            kept += members
        return kept, left_out

    @staticmethod
    def _first_by_time_then_text(test):
        return lambda row: (row[0], row[1], row[2] if "cluster" in test else "", row[3] or "~")

    def window(self, test, metric, visitor):
        opens = visitor.entered_at + timedelta(metric.get("window_start_days", 0))
        days = metric.get("window_days", test.get("window_days"))
        return opens, opens + timedelta(days) if days else test.get("end", NEVER)

    def total(self, metric, visitor, start, end):
        values = [
            (time, value) for time, value in self.events[visitor.id, metric["event"]] if start <= time < end
        ]
        if "per" in metric:
            return len(values), sum(start <= time < end for time, _ in self.events[visitor.id, metric["per"]])
        known = sorted((time, value) for time, value in values if value is not None)
        return {
            "conversion": (float(bool(values)), 1),
            "count": (len(values), 1),
            "sum": (sum(value for _, value in known), 1),
            "ratio": (sum(value for _, value in known), len(values)),
            "first": (known[0][1], 1) if known else (0, 0),
        }[metric["type"]]

    def outcomes(self, test, metric, visitors, until):
        """Return (visitor, [y, w, x, z]) for everyone who counts by `until`."""
        rows = []
        for visitor in visitors:
            opens, closes = self.window(test, metric, visitor)
            waits = test.get("closed_windows_only") or "window_start_days" in metric
            if closes <= until if waits else visitor.entered_at < until:
                pre_period = visitor.assigned_at - timedelta(14 if test.get("cuped", True) else 0)
                before = self.total(metric, visitor, pre_period, visitor.assigned_at)
                after = self.total(metric, visitor, opens, min(closes, until))
                rows.append(
                    (visitor, np.array([*after, *((0, 1) if metric["type"] == "first" else before)], float))
                )
        return rows

    def moments(self):
        """Return {(experiment, metric, variant, period, date, segment): moments}."""
        found = {}
        for name, test in self.world.experiments.items():
            visitors, _ = self.enrol(name)
            for metric_name, metric in self.world.metrics.items():
                closings = [self.window(test, metric, visitor)[1] for visitor in visitors]
                end = min(max([test.get("end", NEVER), *closings]), self.world.as_of)
                final = self.outcomes(test, metric, visitors, end)
                caps = _caps([values[0] for _, values in final], metric.get("cap"))
                slices = [(None, None, final)]
                for device in ("phone", "desk", None):
                    slices.append(
                        (None, device or "unknown", [row for row in final if row[0].device == device])
                    )
                date = self.date(test["start"])
                while date <= self.date(end - INSTANT):
                    until = min(self.midnight_after(date), end)
                    slices.append((date, None, self.outcomes(test, metric, visitors, until)))
                    date += timedelta(1)
                for date, segment, rows in slices:
                    for (variant, period), units in _units(test, rows, caps).items():
                        found[name, metric_name, variant, period, date, segment] = _moments(units)
        return found


def _caps(totals, quantile):
    if quantile is None:
        return -np.inf, np.inf
    sides = [total for total in totals if total > 0], [-total for total in totals if total < 0]
    high, low = (np.quantile(side, quantile) if side else np.inf for side in sides)
    return -low, high


def _units(test, rows, caps):
    arms = defaultdict(lambda: defaultdict(list))
    for visitor, (y, w, x, z) in rows:
        period = sum(step["start"] <= visitor.assigned_at for step in test.get("ramp", []))
        arms[visitor.variant, period][visitor.unit].append([np.clip(y, *caps), w, np.clip(x, *caps), z])
    return arms


def _moments(units):
    totals = np.array([np.sum(members, axis=0) for members in units.values()])
    moments = {"units": len(totals), "visitors": sum(map(len, units.values()))}
    moments["nonzero_units"] = np.count_nonzero(totals[:, 0])
    covariance = np.cov(totals.T) if len(totals) > 1 else None
    for i, a in enumerate("ywxz"):
        moments[f"mean_{a}"] = totals[:, i].mean()
        for j, b in list(enumerate("ywxz"))[i:]:
            moments[f"cov_{a}{b}"] = None if covariance is None else covariance[i, j]
    return moments


def assert_matches_reference(workspace, world):
    reference = Reference(world)
    keys = ("experiment", "metric", "variant", "period", "date", "segment")
    built = workspace.warehouse("select * from moments")
    found, expected = {tuple(row[key] for key in keys): row for row in built}, reference.moments()
    assert len(found) == len(built) > 1000
    assert found.keys() == expected.keys()
    for key, moments in expected.items():
        for name, value in moments.items():
            actual = found[key][name]
            is_close = actual is None if value is None else abs(actual - value) <= 1e-9 * max(1, abs(value))
            assert is_close, (key, name, actual, value)
    for name in world.experiments:
        visitors, left_out = reference.enrol(name)
        ledger = workspace.query(
            "select * from exclusions where source_type = 'experiment' and experiment = ?", name
        )
        assert ledger[0]["visitors_kept"] == len(visitors)
        assert left_out.items() <= {row["reason"]: row["visitors"] for row in ledger}.items()
