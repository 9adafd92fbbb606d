"""A whole first `liftwell build` beside the peer, alternated. Usage: python -m benchmarks.build [VISITORS [ROUNDS]]"""

import sys

from benchmarks.contenders import check_agreement, fresh_workspace, job_data, time_build, time_peer
from benchmarks.shop_job import standard_job


def main(visitors: int = 1_000_000, rounds: int = 3) -> None:
    job = standard_job(visitors)
    data, ours, theirs = job_data(job), [], []
    for _ in range(rounds):
        root = fresh_workspace(job, data)
        ours.append(time_build(root))
        theirs.append(time_peer(job, data))
        print(f"Liftwell {ours[-1]}; peer {theirs[-1]}", flush=True)
    print(f"Best of {rounds}: {min(theirs).seconds / min(ours).seconds:.2f}x faster; {check_agreement(root)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
