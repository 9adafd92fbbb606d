"""A decision is dated by the last thing that it waited for."""

from datetime import date

from tests.workspaces import Workspace

DAYS, DAILY_VISITORS = 10, 400
# Of every 20 visitors, how many buy. Half of every variant come back.
BUYERS = {"A": 8, "win": 16, "loss": 1, "slight_loss": 7}
EXPERIMENTS = {
    "cleared": (["A", "win"], "wide_margin"),
    "never_cleared": (["A", "win"], "narrow_margin"),
    "harmful": (["A", "loss", "slight_loss"], "wide_margin"),
}


def test_decision_dates(tmp_path):
    shop, events, exposures = Workspace(tmp_path, as_of="2025-03-12"), [], []
    for variant, buyers in BUYERS.items():
        for number in range(DAYS * DAILY_VISITORS):
            visitor, day = f"{variant}{number}", date(2025, 3, 1 + number // DAILY_VISITORS)
            names = ["purchase"] * (number % 20 < buyers) + ["visit"] * (number % 2)
            events += [(visitor, name, f"{day} 11:01:00", 1) for name in names]
            tests = [test for test, (variants, _) in EXPERIMENTS.items() if variant in variants]
            exposures += [(test, variant, visitor, f"{day} 10:01:00") for test in tests]
    events += [(f"later{number}", "visit", "2025-03-11 12:01:00", 1) for number in range(DAILY_VISITORS)]
    shop.write_rows("data/events.csv", "visitor_id event_name event_at value", events)
    shop.write_rows("data/exposures.csv", "experiment variant visitor_id exposed_at", exposures)
    shop.metric("bought", type="conversion")
    for name, margin in {"wide_margin": 0.1, "narrow_margin": 0.001}.items():
        shop.metric(name, "event_name = 'visit'", type="conversion", harm_margin=margin)
    for name, (variants, guardrail) in EXPERIMENTS.items():
        metrics = {"primary": "bought", "guardrail": guardrail}
        shop.experiment(name, end="2025-03-11", variants=variants, metrics=metrics)
    shop.build()

    def first(experiment, variant, verdict):
        query = (
            "select min(date) as date from daily_results where experiment = ? and variant = ? and verdict = ?"
        )
        return shop.query(query, experiment, variant, verdict)[0]["date"]

    def decided(experiment):
        row = shop.row("program_results", experiment=experiment)
        return row["decision"], row["decision_date"]

    assert first("cleared", "win", "better") < first("cleared", "win", "safe")
    assert decided("cleared") == ("ship", first("cleared", "win", "safe"))
    assert decided("never_cleared") == ("stop", date(2025, 3, 10))
    assert first("harmful", "loss", "worse") < first("harmful", "slight_loss", "worse")
    assert decided("harmful") == ("stop", first("harmful", "slight_loss", "worse"))
