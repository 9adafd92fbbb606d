"""One metric of one experiment, which most figures are about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from liftwell.report.formats import Unit, unit_of
from liftwell.report.published import Published, Row, group_by

# The control and six others: as many lines as can be told apart.
MAX_LINES = 7


@dataclass(frozen=True)
class MetricView:
    published: Published
    experiment: Row
    name: str
    results: Sequence[Row]
    """Its rows of experiment_results, in the order of the experiment's file."""
    styles: dict[str, int]
    """The variants that get a line, alike on the whole page."""

    def rows(self, table: str) -> list[Row]:
        return self.published.rows(table, experiment=self.experiment["experiment"], metric=self.name)

    def lines(self, rows: Sequence[Row]) -> Iterator[tuple[str, int, list[Row]]]:
        """Yield the label, style and rows of each variant that gets a line."""
        by_variant = group_by(rows, "variant")
        for variant, style in self.styles.items():
            if by_variant[variant]:
                yield self.label(variant), style, by_variant[variant]

    def label(self, variant: str) -> str:
        is_control = self.styles.get(variant) == 0
        return f"{variant} (control)" if is_control and "control" not in variant.lower() else variant

    @property
    def role(self) -> str:
        return self.results[0]["role"]

    @property
    def unit(self) -> Unit:
        return unit_of(self.results[0]["metric_type"])

    @property
    def noun(self) -> str:
        return "rate" if self.results[0]["metric_type"] == "conversion" else "average"

    @cached_property
    def treatments(self) -> list[Row]:
        return [row for row in self.results if not row["is_control"]]


def line_styles(variants: Sequence[Row], chances: Sequence[Row]) -> dict[str, int]:
    """Choose the control and the likeliest winners, and number them in the order of the experiment's file."""
    best = {row["variant"]: row["prob_best"] or 0 for row in chances}
    treatments = [row for row in variants if not row["is_control"]]
    chosen = sorted(treatments, key=lambda row: -best.get(row["variant"], 0))[: MAX_LINES - 1]
    in_order = sorted(chosen, key=lambda row: row["position"])
    control = {row["variant"]: 0 for row in variants if row["is_control"]}
    return control | {row["variant"]: style for style, row in enumerate(in_order, start=1)}
