"""Writing the report's folder, whole or not at all."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import duckdb
import jinja2
from filelock import FileLock

from liftwell.errors import InputError
from liftwell.report.blocks import Link, Page
from liftwell.report.pages.experiment import experiment_page
from liftwell.report.pages.index import index_page
from liftwell.report.pages.pilot import pilot_page
from liftwell.report.pages.revenue import revenue_page
from liftwell.report.published import Published, group_by
from liftwell.results import open_results


def write_report(root: Path) -> Path:
    """Return the path of the index."""
    results = root.resolve() / "results"
    report, draft, replaced = (results / name for name in ("report", ".report.draft", ".report.replaced"))
    with open_results(root) as connection, FileLock(results / ".report.lock"):
        try:
            shutil.rmtree(draft, ignore_errors=True)
            _write_pages(Published(connection), draft)
            shutil.rmtree(replaced, ignore_errors=True)
            if report.exists():
                report.rename(replaced)
            draft.rename(report)
        except (duckdb.CatalogException, duckdb.BinderException):
            raise InputError(
                f"{results} is from another version of Liftwell. Run `liftwell build` first"
            ) from None
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(replaced, ignore_errors=True)
    return report / "index.html"


def _write_pages(published: Published, folder: Path) -> None:
    template = jinja2.Environment(
        loader=jinja2.PackageLoader("liftwell.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    ).get_template("page.html")
    stamped = (published.rows(table) for table in ("exclusions", "experiments", "pilot_results"))
    build = next((rows[0] for rows in stamped if rows), None)
    for page in _pages(published):
        path = folder / page.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(template.render(page=page, build=build), encoding="utf-8")


def _pages(published: Published) -> Iterator[Page]:
    experiments: dict[str, Link] = {}
    others: dict[str, list[Link]] = {"Store pilots": [], "Forecasts": []}
    for experiment in published.rows("experiments"):
        yield (page := experiment_page(published, experiment))
        experiments[page.name] = page.link
    for pilot in group_by(published.rows("pilot_results"), "pilot"):
        yield (page := pilot_page(published, pilot))
        others["Store pilots"].append(page.link)
    if published.rows("expected_revenue_models"):
        yield (page := revenue_page(published))
        others["Forecasts"].append(page.link)
    yield index_page(published, experiments, others)
