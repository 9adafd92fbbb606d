"""Run the simulations and print their table. Exits with 1 if a figure is outside its band."""

import argparse
import math
import sys
from pathlib import Path

from calibration import FULL_RUNS, Measurement, discover

PAGE = Path(__file__).parents[1] / "docs" / "calibration.md"
HEADER = "| Check | Setting | Figure | Measured | Band | Runs |\n|---|---|---|--:|---|--:|\n"


def table_row(check_name: str, measured: Measurement) -> str:
    low, high = (format(bound, measured.style) for bound in (measured.low, measured.high))
    band = {
        (True, True): f"{low} to {high}",
        (True, False): f"at least {low}",
        (False, True): f"at most {high}",
        (False, False): "for comparison",
    }[math.isfinite(measured.low), math.isfinite(measured.high)]
    value = format(measured.value, measured.style) + ("" if measured.is_in_band() else " **outside**")
    cells = [f"`{check_name}`", measured.setting, measured.figure, value, band, f"{measured.runs:,}"]
    return f"| {' | '.join(cells)} |\n"


def write_page(rows: dict[str, str], order: list[str]) -> None:
    """Replace the rows of the checks that ran. The table ends the page."""
    text, _, table = PAGE.read_text(encoding="utf-8").partition(HEADER)
    earlier = table.splitlines(keepends=True)
    kept = {name: "".join(row for row in earlier if row.startswith(f"| `{name}` ")) for name in order}
    PAGE.write_text(text + HEADER + "".join(rows.get(name) or kept[name] for name in order), encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m calibration", description=__doc__)
    parser.add_argument("names", nargs="*", help="run only the checks whose names start with one of these")
    parser.add_argument("--write", action="store_true", help="put the figures in docs/calibration.md")
    arguments = parser.parse_args()
    checks = discover()
    chosen = [check for check in checks if check.name.startswith(tuple(arguments.names) or "")]
    if not chosen:
        parser.error(f"no such check. The checks are: {', '.join(check.name for check in checks)}")

    print(HEADER, end="")
    rows, is_calibrated = {}, True
    for check in chosen:
        measurements = check.run(FULL_RUNS)
        is_calibrated &= all(measured.is_in_band() for measured in measurements)
        rows[check.name] = "".join(table_row(check.name, measured) for measured in measurements)
        print(rows[check.name], end="", flush=True)
    if arguments.write:
        write_page(rows, [check.name for check in checks])
    return 0 if is_calibrated else 1


if __name__ == "__main__":
    sys.exit(main())
