"""The manual's definitions are valid, and its links and commands exist."""

import re

import pytest
import yaml
from typer.main import get_command

from liftwell.cli import app
from liftwell.definitions.base import read_definition
from liftwell.definitions.experiment import Experiment
from liftwell.definitions.metric import read_metric
from liftwell.definitions.pilots import Pilot
from liftwell.definitions.settings import Settings
from tests.conftest import CHECKOUT
from tests.manual.test_install import BLOCK

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
SNIPPETS = [
    pytest.param(language, text, id=f"{page.stem}-{number}")
    for page in PAGES
    for number, (language, text) in enumerate(BLOCK.findall(page.read_text()))
    if (language == "yaml" and "type: spark" not in text) or (language == "sql" and "models/metrics/" in text)
]
REQUIRED = {
    "start": "2025-01-01",
    "control": "A",
    "variants": {"A": 1, "B": 1},
    "metrics": {"primary": "conversion"},
}


@pytest.mark.parametrize(("language", "text"), SNIPPETS)
def test_a_definition_in_the_manual_is_valid(tmp_path, language, text):
    path = tmp_path / f"snippet.{language}"
    path.write_text(text)
    if language == "sql":
        assert read_metric(path, path.name).options.type
        return
    given = yaml.safe_load(text)
    if isinstance(given, list):
        given = {"feeds": given}
    model = next(
        model for model in (Settings, Experiment, Pilot) if given.keys() <= model.model_fields.keys()
    )
    path.write_text(yaml.safe_dump(REQUIRED | given if model is Experiment else given, sort_keys=False))
    assert read_definition(path, model).model_fields_set


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_commands_and_options_exist(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for line in re.findall(r"(?:^|`)liftwell ([a-z][^`#\n]*)", text, re.MULTILINE):
        command, words = get_command(app), line.split()
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        options = {name for option in command.params for name in option.opts + option.secondary_opts}
        assert {word for word in words if word.startswith("--")} <= options | {"--help"}, line
