"""The small jobs, where start-up is most of the time. Usage: python -m benchmarks.commands"""

import duckdb

from benchmarks.contenders import installed_liftwell
from benchmarks.timing import WORK, time_command

ROUNDS = 3


def main() -> None:
    table = WORK / "visitors.csv"
    liftwell = installed_liftwell()
    duckdb.execute(f"""
        copy (
            select
                range as visitor, ['A', 'B'][1 + (hash(hash(range, 1)) % 2)::int] as arm,
                ['phone', 'desktop', 'tablet'][1 + (hash(hash(range, 2)) % 3)::int] as device,
                (hash(hash(range, 3)) % 10 = 0)::int as bought, bought * (hash(hash(range, 4)) % 20000) / 100 as spend
            from range(100000)
        ) to '{table}'""")
    options = [
        "--variant",
        "arm",
        "--control",
        "A",
        "--metric",
        "bought",
        "--metric",
        "spend",
        "--segment",
        "device",
    ]
    for label, arguments in {
        "--help": ["--help"],
        "analyze, 100,000 rows": ["analyze", str(table), *options],
    }.items():
        best = min(time_command([liftwell, *arguments]) for _ in range(ROUNDS))
        print(f"liftwell {label}: {best.seconds:.2f} s, {best.peak_gb:.2f} GB")


if __name__ == "__main__":
    main()
