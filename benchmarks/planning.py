"""`liftwell plan` and `liftwell validate` on the benchmark job's events: `python -m benchmarks.planning [DATA]`.

DATA is a folder that `shop_job.write_data` filled. Without one, 20 million events are written.
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.shop_job import standard_job, write_data, write_workspace
from benchmarks.timing import WORK, program, time_command

FOLDER = WORK / "planning"

if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    job, root = standard_job(), FOLDER / "workspace"
    data = Path(sys.argv[1]) if sys.argv[1:] else FOLDER / "data"
    if not sys.argv[1:]:
        write_data(job, data)
    write_workspace(replace(job, tests=()), data, root)
    for command in ("plan", "validate"):
        print(f"{command}: {time_command([program('liftwell'), command, root])}", flush=True)
