"""Write the demo's data to demo/data."""

import pkgutil
import shutil
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent

shutil.rmtree(HERE / "data", ignore_errors=True)
for found in pkgutil.iter_modules([str(HERE)]):
    if not found.name.startswith("_") and hasattr(story := import_module(f"demo.{found.name}"), "write"):
        story.write(HERE / "data")
