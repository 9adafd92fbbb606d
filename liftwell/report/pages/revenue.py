"""The page of the expected revenue model: can its forecasts be trusted?"""

from collections.abc import Sequence

from liftwell.report.axes import date_axis, number_axis
from liftwell.report.blocks import Bar, Bars, Figure, Grid, Page, Section, left_off, sentences
from liftwell.report.formats import LIFT, NUMBER, RATE, ROUGH, SHARE, count, counted, day
from liftwell.report.plots import Plot, Series
from liftwell.report.published import Published, Row, column, days
from liftwell.report.wording import Badge, phrase, title

RECENT_WEEKS = 8
MAX_DRIVERS = 8
DRIFT_ALERT = 0.25
_ALERTS = {
    "miscalibrated": "forecasts missed actual revenue",
    "drift": "scores look unlike those at training",
}


def revenue_page(published: Published) -> Page:
    models = published.rows("expected_revenue_models")
    model = next((row for row in models if row["is_current"]), models[-1])
    version = model["model_version"]
    weeks = published.rows("expected_revenue_health", dimension="all")
    unseen = [row for row in weeks if not row["used_in_training"]]
    checked = [row for row in unseen if row["actual_over_predicted"] is not None]
    # Drift shows at once and miscalibration only after the horizon, so each has its own latest weeks.
    recent = {
        "miscalibrated": checked[-RECENT_WEEKS:],
        "drift": [row for row in unseen if row["drift"] is not None][-RECENT_WEEKS:],
    }
    alerts = [
        (
            title(alert),
            f"In {hits} of the last {counted(len(rows), 'week')} that can be checked, {_ALERTS[alert]}.",
        )
        for alert, rows in recent.items()
        if (hits := sum(alert in (row["alert"] or "") for row in rows))
    ]
    accuracy = published.rows("expected_revenue_accuracy", model_version=version)
    return Page(
        path="expected_revenue.html",
        name="Expected revenue",
        description="A forecast of what each trial will pay, so that a subscription test need not wait for it.",
        badge=Badge("Not scoring", "bad")
        if model["reason"]
        else Badge("Check it", "warn")
        if alerts
        else Badge("In use", "good"),
        sentence=(model["detail"] or title(model["reason"])) if model["reason"] else _sentence(unseen),
        facts=f"Model {version} · forecasts {counted(model['horizon_days'], 'day')} · "
        f"learnt from {counted(model['training_trials'], 'trial')}"
        if version
        else "",
        warnings=alerts,
        sections=[
            Section(
                "Calibration: do forecasts come true?",
                [
                    *_calibration(weeks),
                    _accuracy(accuracy),
                    _drivers(published.rows("expected_revenue_drivers", model_version=version)),
                ],
            ),
            Section(
                "Back-test: would it have picked the same winners?",
                [
                    _backtest(
                        published.rows("expected_revenue_backtests", proxy="expected_revenue", reason=None)
                    ),
                    _proxies(published.rows("expected_revenue_proxies")),
                ],
            ),
            Section(
                "Weekly health",
                [_drift(weeks), _recent_weeks(weeks), _alerts(published.rows("expected_revenue_health"))],
            ),
        ],
    )


def _sentence(unseen: Sequence[Row]) -> str:
    weeks = [row for row in unseen if row["matured_trials"] and row["matured_trials"] == row["trials"]]
    actual = sum(row["mean_actual_revenue"] * row["trials"] for row in weeks)
    forecast = sum(column(weeks, "total_expected_revenue"))
    if forecast <= 0:
        return "No trial since the model was trained is old enough to check its forecast."
    trials = counted(sum(column(weeks, "trials")), "trial")
    return f"In {trials} that the model never saw, revenue came to {RATE(actual / forecast)} of the forecast."


def _calibration(weeks: Sequence[Row]) -> list[Figure]:
    if not weeks:
        return []
    forecast, actual = column(weeks, "mean_expected_revenue"), column(weeks, "mean_actual_revenue")
    when = days(weeks, "week")
    series = [Series("Actual", 0, when, actual), Series("Forecast", 1, when, forecast)]
    caption = (
        "By the week in which trials began. Actual revenue is known only once the whole horizon has passed."
    )
    figures = [
        Figure(
            "Revenue per trial",
            Plot(series, date_axis(when), number_axis([*forecast, *actual], NUMBER)),
            caption,
        )
    ]
    if matured := [row for row in weeks if row["actual_over_predicted"] is not None]:
        ratio, low, high = (column(matured, f"actual_over_predicted{end}") for end in ("", "_low", "_high"))
        when = days(matured, "week")
        plot = Plot(
            [Series("Actual", 1, when, ratio, low, high)],
            date_axis(when),
            number_axis([1, *low, *high], RATE),
            rule=1,
        )
        trained = [row["week"] for row in matured if row["used_in_training"]]
        caption = sentences(
            "All is well while the band holds 100%.",
            trained and f"The model learnt from the weeks up to {day(trained[-1])}, which flatters it there.",
        )
        figures.append(Figure("Actual revenue as a share of the forecast", plot, caption))
    return figures


def _accuracy(rows: Sequence[Row]) -> Figure | None:
    if not rows:
        return None
    trial_days, explained = column(rows, "trial_day"), column(rows, "variance_explained")
    axes = number_axis(trial_days, NUMBER), number_axis([0, *explained], SHARE)
    caption = "The share of the differences in revenue between trials that the forecast explains."
    return Figure(
        "How soon it knows",
        Plot([Series("Explained", 1, trial_days, explained)], *axes, x_title="Day of the trial"),
        caption,
    )


def _drivers(rows: Sequence[Row]) -> Figure | None:
    useful = sorted(
        (row for row in rows if (row["error_increase"] or 0) > 0), key=lambda row: -row["error_increase"]
    )
    total = sum(column(useful, "error_increase"))
    bars = [
        Bar(
            row["driver"].replace(":", ": ", 1),
            row["error_increase"] / total,
            SHARE(row["error_increase"] / total),
        )
        for row in useful
    ]
    caption = "Each input's part in the forecast's accuracy. These go with revenue, and need not cause it."
    return Figure("What it relies on", Bars(bars[:MAX_DRIVERS]), caption) if bars else None


def _backtest(rows: Sequence[Row]) -> Figure | None:
    if not rows:
        return None
    forecast, actual = column(rows, "proxy_lift"), column(rows, "revenue_lift")
    axis = number_axis([0, *forecast, *actual], LIFT, margin=0.1)
    ends = [axis.low, axis.high]
    series = [
        Series("A perfect forecast", 0, ends, ends),
        Series("A past test", 1, forecast, actual, shape="dots"),
    ]
    plot = Plot(series, axis, axis, rule=0, x_title="Forecast change", y_title="Actual change in revenue")
    return Figure("Forecast against outcome", plot, "The nearer the dots are to the diagonal, the better.")


def _proxies(proxies: Sequence[Row]) -> Figure | None:
    rows = [
        [
            title(row["proxy"]),
            count(row["days_to_wait"]),
            SHARE(row["same_direction_share"]),
            LIFT(row["mean_gap"]),
        ]
        for row in sorted(proxies, key=lambda row: row["days_to_wait"])
    ]
    if not rows:
        return None
    caption = sentences(
        f"Over {counted(proxies[0]['experiments'], 'past test')}.",
        f"There are {phrase(proxies[0]['reason'])} to judge."
        if proxies[0]["reason"]
        else "A bias above 0 flatters the treatment.",
    )
    return Figure(
        "Against other early measures",
        Grid(["Measure", "Days to wait", "Right direction", "Bias"], rows),
        caption,
    )


def _drift(weeks: Sequence[Row]) -> Figure | None:
    drift, when = column(weeks, "drift"), days(weeks, "week")
    if all(each is None for each in drift):
        return None
    axes = date_axis(when), number_axis([0, DRIFT_ALERT, *drift], NUMBER)
    caption = (
        "Above the line, new trials are unlike those that the model learnt from. Consider training it again."
    )
    return Figure("Drift", Plot([Series("Drift", 1, when, drift)], *axes, rule=DRIFT_ALERT), caption)


def _recent_weeks(weeks: Sequence[Row]) -> Figure | None:
    rows = [
        [
            day(row["week"]),
            count(row["trials"]),
            NUMBER(row["mean_expected_revenue"]),
            ROUGH(row["drift"]),
        ]
        for row in reversed(weeks[-RECENT_WEEKS:])
    ]
    return (
        Figure("The latest weeks", Grid(["Week of", "Trials", "Forecast", "Drift"], rows)) if rows else None
    )


def _alerts(health: Sequence[Row]) -> Figure | None:
    alerts = [row for row in reversed(health) if row["alert"]]
    rows = [
        [
            day(row["week"]),
            "everyone" if row["dimension"] == "all" else f"{row['dimension']}: {row['segment']}",
            row["alert"],
            RATE(row["actual_over_predicted"]),
        ]
        for row in alerts[:RECENT_WEEKS]
    ]
    grid = Grid(["Week of", "Who", "Alert", "Actual over forecast"], rows, text_columns=3)
    caption = sentences(
        "Among many weeks and segments, a few ring by chance. Look for one that keeps coming back.",
        left_off(alerts, "expected_revenue_health", RECENT_WEEKS),
    )
    return Figure("Alerts", grid, caption, is_wide=True) if rows else None
