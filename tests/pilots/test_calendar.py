from datetime import date

import numpy as np
import pytest

from stats_py.pilots.calendar import Calendar, read_calendar
from stats_py.pilots.panel import CannotJudge

MONDAY = date(2025, 3, 3)


def calendar_of(days, stores=None):
    return read_calendar(np.datetime64(MONDAY) + np.array(days), np.array(stores or [50] * len(days)))


def test_weekly_sales_cover_a_week_after_their_last_date():
    assert calendar_of([0, 7, 14, 28]) == Calendar(MONDAY, date(2025, 4, 7), 7, 0)


def test_stray_dates_neither_start_nor_end_the_data():
    assert calendar_of([-9000, 0, 1, 2, 400], [1, 50, 50, 50, 2]) == Calendar(MONDAY, date(2025, 3, 6), 1, 3)


def test_a_chain_that_shuts_on_sundays_is_complete_on_saturday():
    assert calendar_of([day for day in range(21) if day % 7 != 6]).stop == date(2025, 3, 24)


def test_monthly_sales_are_refused():
    with pytest.raises(CannotJudge, match="daily or weekly"):
        calendar_of([0, 31, 61, 92])
