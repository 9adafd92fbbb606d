"""Timing the `liftwell` command."""

import os
import subprocess
import sys
import time
from pathlib import Path


def time_command(label: str, *arguments: str | Path) -> None:
    """Run it in a process of its own, and print its wall time and peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen([Path(sys.executable).with_name("liftwell"), *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    print(f"{label}: {time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 2**20:.2f} GB", flush=True)
