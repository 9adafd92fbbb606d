"""Write the demo's data to demo/data."""

from pathlib import Path

from demo import write_stories

write_stories(Path(__file__).parent / "data")
