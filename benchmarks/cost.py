"""What a command costs, in a process of its own."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
COMMAND = (sys.executable, "-m", "spacy_learner")


class Cost(NamedTuple):
    seconds: float  # of CPU time
    wall_seconds: float
    megabytes: float  # at the peak of the largest process
    output: str


def cost(*command, one_thread=True):
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)),
        env=os.environ | ONE_THREAD if one_thread else None,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024, output)
