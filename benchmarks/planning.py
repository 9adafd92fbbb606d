"""`liftwell plan` and `liftwell validate` on the benchmark job's events: `python -m benchmarks.planning [DATA]`.

DATA is a folder that `shop_job.write_data` filled. Without one, 20 million events are written.
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.commands import time_command
from benchmarks.shop_job import standard_job, write_data, write_workspace

WORK = Path(__file__).parent / "work" / "planning"

if __name__ == "__main__":
    shutil.rmtree(WORK, ignore_errors=True)
    job, root = standard_job(), WORK / "workspace"
    data = Path(sys.argv[1]) if sys.argv[1:] else WORK / "data"
    if not sys.argv[1:]:
        write_data(job, data)
    write_workspace(replace(job, tests=()), data, root)
    time_command("plan", "plan", root)
    time_command("validate", "validate", root)
