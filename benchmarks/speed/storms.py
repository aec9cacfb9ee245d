"""Whole disruptions on the embedded routes, with the ledger."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed import Figure
from benchmarks.speed.baselines import cpu_ms_per_booking

GIGABYTE = 10**9


class Process(NamedTuple):
    cpu: float
    wall: float
    memory: float
    lines: int
    last_error_line: str


def against_baselines(scenario, scratch):
    strands, langgraph = cpu_ms_per_booking()
    whole, staged = _run(scratch, "-m", "adjudica", "rebook", scenario, "--json"), _staged(scenario, scratch)
    stages = json.loads(staged.last_error_line)
    ours = (sum(stages.values()) - stages["start-up"] - stages["solver"]) / staged.lines * 1000
    process = whole.cpu / whole.lines * 1000
    yield Figure("Obvious Strands, CPU for a booking", f"{strands:.2f} ms")
    yield Figure("LangGraph, CPU for a booking", f"{langgraph:.2f} ms")
    yield Figure(f"{scenario.name}, CPU for a booking, less start-up and solver", f"{ours:.3f} ms")
    yield Figure("  against obvious Strands", f"1/{strands / ours:.1f}", "at most 1/10", ours <= strands / 10)
    yield Figure("  against LangGraph", f"1/{langgraph / ours:.1f}", "at most 1/5", ours <= langgraph / 5)
    yield from (Figure(f"  {stage}", f"{seconds:.1f} CPU s") for stage, seconds in stages.items())
    yield Figure(f"{scenario.name}, whole process", f"{whole.cpu:.1f} CPU s, {whole.wall:.1f} s")
    yield Figure("  against obvious Strands", f"1/{strands / process:.1f}", "at most 1/10", process <= strands / 10)
    yield Figure("  peak memory", f"{whole.memory:.2f} GB", "under 1 GB", whole.memory < 1)


def ten_times(scenario, scratch):
    once, large = _staged(scenario, scratch), _staged(_enlarged(scenario, scratch / "enlarged"), scratch)
    ratio, stages = large.cpu / once.cpu, json.loads(once.last_error_line)
    yield Figure("Ten times the bookings and flights, CPU", f"{ratio:.1f} times", "at most 11 times", ratio <= 11)
    yield Figure("  peak memory", f"{large.memory:.2f} GB", "under 4 GB", large.memory < 4)
    for stage, seconds in json.loads(large.last_error_line).items():
        yield Figure(f"  {stage}", f"{seconds:.1f} CPU s, {seconds / stages[stage]:.1f} times")


@cache
def _staged(scenario, scratch):
    return _run(scratch, Path(__file__).with_name("stages.py"), scenario)


def _run(scratch, *arguments):
    """In a new process and an empty folder, so with a new ledger and the embedded routes."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        child = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.PIPE, stderr=errors)
        lines = sum(1 for _ in child.stdout)
        _, status, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        said = errors.read()
    if status:
        raise RuntimeError(said)
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / GIGABYTE
    return Process(usage.ru_utime + usage.ru_stime, time.perf_counter() - started, memory, lines, said.splitlines()[-1])


def _enlarged(scenario, folder):
    """Ten copies of each flight, on the same route, each with its own copy of the bookings."""

    def flight(row, copy):
        return row | {"id": f"{row['id']}-{copy}", "number": f"{copy}{row['number']:0>4}"}

    def booking(row, copy):
        flights = " ".join(f"{id}-{copy}" for id in row["flights"].split())
        return row | {"booking": f"{row['booking']}{copy}", "flights": flights}

    folder.mkdir()
    shutil.copyfile(scenario / "disruption.yaml", folder / "disruption.yaml")
    for name, change in (("flights.csv", flight), ("bookings.csv", booking)):
        with (scenario / name).open(newline="") as source, (folder / name).open("w", newline="") as target:
            reader = csv.DictReader(source)
            writer = csv.DictWriter(target, reader.fieldnames)
            writer.writeheader()
            writer.writerows(change(row, copy) for row in reader for copy in range(10))
    return folder
