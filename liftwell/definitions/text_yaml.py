"""YAML in which every scalar is text, so that `007`, `on` and `50:50` stay as typed."""

from pathlib import Path
from typing import Any

import yaml

MAX_BYTES = 1_000_000
MAX_VALUES = 200_000  # counted with aliases expanded
MAX_DEPTH = 20
MAX_KEY = 10_000
_BLANKS = ("", "~", "null")


def load_text_yaml(path: Path) -> Any:
    """Return nested dicts and lists of text. A blank value is None, and a repeated key is refused."""
    if path.stat().st_size > MAX_BYTES:
        raise yaml.YAMLError(f"a definition may hold at most {MAX_BYTES:,} bytes")
    too_deep = yaml.YAMLError(f"values may be nested at most {MAX_DEPTH} deep")
    with path.open("rb") as file:
        try:
            root = yaml.compose(file, Loader=yaml.BaseLoader)
        except RecursionError:
            raise too_deep from None
    values = characters = 0

    def convert(node: yaml.Node, depth: int) -> Any:
        nonlocal values, characters
        values += 1
        if values > MAX_VALUES:
            raise yaml.YAMLError(f"a definition may hold at most {MAX_VALUES:,} values, aliases included")
        if depth > MAX_DEPTH:
            raise too_deep
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
            if characters > 10 * MAX_BYTES:
                raise yaml.YAMLError(
                    f"aliases may expand a definition to at most {10 * MAX_BYTES:,} characters"
                )
            return None if node.style is None and node.value in _BLANKS else node.value
        if isinstance(node, yaml.SequenceNode):
            return [convert(item, depth + 1) for item in node.value]
        mapping = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.YAMLError(f"line {line}: a key must be plain text; put it in quotes")
            characters += len(key.value)
            if len(key.value) > MAX_KEY:
                raise yaml.YAMLError(f"line {line}: a key may have at most {MAX_KEY:,} characters")
            if key.value in mapping:
                raise yaml.YAMLError(f"line {line}: the key '{key.value}' is given twice")
            mapping[key.value] = convert(value, depth + 1)
        return mapping

    return None if root is None else convert(root, 0)
