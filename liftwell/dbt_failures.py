"""A failed dbt run as a plain message."""

import re
from collections.abc import Iterable
from typing import Any


def describe_exception(exception: BaseException) -> str:
    """For what stopped the whole run."""
    node = getattr(exception, "node", None)
    is_our_hook = getattr(node, "unique_id", "").startswith("operation.liftwell.")
    path = None if is_our_hook else getattr(node, "original_file_path", None)
    cause = _cause(str(exception) or repr(exception))
    return f"{path}: {cause}" if path and path not in cause else cause


def describe_failures(results: Iterable[Any]) -> str:
    """For the results of a run in which models or tests failed."""
    failures = [_describe(result) for result in results if result.status in ("error", "fail")]
    if not any("The results were published" in failure for failure in failures):
        failures.append("Nothing was published; the last results stay.")
    return "\n".join(dict.fromkeys(failures))


def _describe(result: Any) -> str:
    node = result.node
    if result.status == "fail":
        return f"The test {node.name} failed on {result.failures} rows"
    message = result.message or ""
    if node.package_name != "liftwell" or "metrics" in node.fqn:
        return f"{node.original_file_path}: {_cause(message)}"
    names_its_place = "InputError: " in message or "Compilation Error" in message
    return _cause(message) if names_its_place else f"While building {node.name}: {_cause(message)}"


def _cause(message: str) -> str:
    """Drop dbt's wrapping: the heading, a Python model's traceback, and the stack of macros."""
    if "Could not set lock" in message:
        return (
            f"The warehouse is in use by another program. BI tools should open results/ instead.\n{message}"
        )
    if "Could not find adapter type spark" in message:
        return "Spark is not installed. In Liftwell's folder, run: pip install '.[spark]'"
    if "Traceback (most recent call last)" in message:
        last_traceback = message.rsplit("Traceback (most recent call last):", 1)[1]
        indent = re.findall(r"^( *)  File ", last_traceback, re.MULTILINE)[0]
        message = re.split(rf"^{indent}(?=\S)", last_traceback, maxsplit=1, flags=re.MULTILINE)[-1]
    message = message.rpartition("liftwell.errors.InputError: ")[2]
    lines = [line.strip() for line in message.splitlines()]
    wrapping = re.compile(
        r"(Runtime|Compilation|Database) Error( in (model|macro|operation) .*)?|> (in|called by) .*|"
    )
    return "\n".join(line for line in lines if not wrapping.fullmatch(line))
