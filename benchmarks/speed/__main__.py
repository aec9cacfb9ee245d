import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed import Figure, answers, hosted, storms

PARTS = ("start", "storm", "scale", "answers", "calls", "one", "many", "faults")


def start_up():
    def once():
        started = time.perf_counter()
        subprocess.run([Path(sys.executable).with_name("adjudica"), "--help"], check=True, capture_output=True)
        return time.perf_counter() - started

    seconds = statistics.median(once() for _ in range(9))
    yield Figure("adjudica --help", f"{seconds:.3f} s", "under 0.3 s", seconds < 0.3)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description="Exits 1 if a target is missed.")
    parser.add_argument("scenarios", type=Path, help="a folder that holds blizzard and roadef-b02")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    blizzard, roadef = (arguments.scenarios.resolve() / name for name in ("blizzard", "roadef-b02"))
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        parts = {
            "start": start_up(),
            "storm": storms.against_baselines(blizzard, scratch),
            "scale": storms.ten_times(blizzard, scratch),
            "answers": answers.while_storing(blizzard, scratch),
            "calls": hosted.calls_per_booking([blizzard, roadef], scratch),
            "one": hosted.one_case(),
            "many": hosted.many_cases(),
            "faults": hosted.faults(),
        }
        for part in arguments.only:
            if part in ("storm", "scale", "answers", "calls") and not blizzard.is_dir():
                print(f"{part}: skipped, as there is no {blizzard}")
                continue
            for figure in parts[part]:
                verdict = {True: "met", False: "MISSED", None: ""}[figure.met]
                print(f"{figure.name:<62}{figure.value:>22}   {figure.target:<22}{verdict}".rstrip(), flush=True)
                missed |= figure.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
