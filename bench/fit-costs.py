#!/usr/bin/env python3
"""Fits the cost models by which recipes are planned: `bench/fit-costs.py build/queens [MODEL...]`.

Each model times some searches on one core, and prints the constants that fit them best, in the terms of the source that
it names. The constants need be good only to a factor of two or so, and they change no subtotal.
"""

import json
import math
import random
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any


def run(program: str, arguments: str) -> tuple[float, dict[str, Any], dict[str, Any]]:
    """The CPU seconds, the answer, and the division of the last search."""
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, "journal")
        options = ["--backend", "cpu", "--threads", "1", "--format", "json", "--journal", str(journal)]
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        answer = subprocess.run([program, *arguments.split(), *options], check=True, capture_output=True).stdout
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        with closing(sqlite3.connect(journal)) as database:
            recipe = database.execute("SELECT recipe FROM recipes").fetchall()[-1][0]
    return max(seconds, 1e-3), json.loads(answer), json.loads(recipe.splitlines()[-1])


def least_squares(rows: list[list[float]]) -> list[float]:
    """The coefficients by which each row's other entries best give its last."""
    size = len(rows[0]) - 1
    normal = [[sum(row[i] * row[j] for row in rows) for j in range(size + 1)] for i in range(size)]
    for i in range(size):
        normal[i] = [value / normal[i][i] for value in normal[i]]
        for j in set(range(size)) - {i}:
            normal[j] = [value - normal[j][i] * pivot for value, pivot in zip(normal[j], normal[i], strict=True)]
    return [row[-1] for row in normal]


def peace(program: str) -> str:
    """host/engines/split/costs.hpp: two queens of a quarter are at peace with the chance 1 - c / N."""
    chooser = random.Random(1)
    constants = []
    for side, queens in [(16, 4), (20, 5), (24, 6)]:
        counts = []
        for _ in range(20):
            rows, columns = (chooser.sample(range(0, side, 2), queens) for _ in range(2))
            squares = ",".join(f"{chr(ord('a') + column)}{row + 1}" for row in rows for column in columns)
            counts.append(int(run(program, f"count {side} --queens {queens} --only {squares}")[1]["solutions"]))
        chance = (statistics.mean(counts) / math.factorial(queens)) ** (1 / math.comb(queens, 2))
        constants.append(side * (1 - chance))
    return f"c = {statistics.mean(constants):.2f}"


def split(program: str) -> str:
    """host/engines/split/costs.hpp: a factor for join_cost, and a power of N / 20 to add to its own."""
    rows = []
    for side in (17, 19):
        seconds, _, division = run(program, f"count {side} --variant 1")
        # Of an odd board's layer, every set D is in range, and about half of them are visited.
        sets = (math.comb(side // 2, layer["size"] - 1) / 2 * sum(layer["run_costs"]) for layer in division["layers"])
        rows.append([1, math.log(side / 20), math.log(seconds / (1e-9 * sum(sets)))])
    factor, power = least_squares(rows)
    return f"factor = {math.exp(factor):.2f}, power = {power:.1f}"


def lines(program: str) -> str:
    """host/engines/lines/lines.cpp: 20 log2(seconds) = a x side + b x (room - 20) + c."""
    rows = []
    for side, queens in [(14, 8), (15, 8), (15, 9), (17, 9), (18, 10), (19, 10), (21, 11), (22, 11), (26, 13)]:
        seconds, _, _ = run(program, f"dominate {side} --queens {queens} --max-safe 0 --method lines --show 0")
        rows.append([side, 20 * (2 * queens - side) - 20, 1, 20 * math.log2(seconds)])
    return "a = {:.1f}, b = {:.1f}, c = {:.0f}".format(*least_squares(rows))


def steps(program: str) -> str:
    """common/lines/layout.hpp: the steps have no formula to fit. Change one, and keep it if this mean falls."""
    cells = [(17, 8, 6), (19, 10, 0), (24, 12, 0), (28, 14, 0)]
    times = [
        run(program, f"dominate {side} --queens {queens} --max-safe {safe} --method lines --show 0")[0]
        for side, queens, safe in cells
    ]
    return f"geometric mean = {statistics.geometric_mean(times):.3f} s"


def squares(program: str) -> str:
    """host/engines/squares/division.hpp: nanoseconds a node = node_cost + area x words / words_per_nanosecond."""
    rows = []
    # Each has over a million nodes: a smaller search times its planning instead.
    for side, queens, safe in [(10, 7, 0), (12, 7, 0), (14, 7, 2), (18, 7, 30), (21, 7, 75), (24, 7, 130)]:
        search = f"dominate {side} --queens {queens} --max-safe {safe} --method squares --show 0"
        seconds, _, division = run(program, search)
        rows.append([1, side * side * math.ceil(side * side / 64), 1e9 * seconds / division["nodes"]])
    node_cost, per_word = least_squares(rows)
    return f"node_cost = {node_cost:.0f}, words_per_nanosecond = {1 / per_word:.0f}"


MODELS: list[Callable[[str], str]] = [peace, split, lines, steps, squares]

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for model in MODELS:
        if model.__name__ in (sys.argv[2:] or [model.__name__]):
            print(f"{model.__doc__}\n  {model(sys.argv[1])}", flush=True)
