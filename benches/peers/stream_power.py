#!/usr/bin/env python3
"""Time one step of stream power against fastscapelib, on one thread.

Needs `pip install fastscapelib numpy`. Both sides take turns on the same
heights, and route through depressions. The peer is set up outside its time
and gets the faster of its two spanning-tree methods. Ours allocates in its.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import fastscapelib as fs
import numpy as np
from numpy.typing import NDArray

SIDE = 1024
ROUNDS = 5
MANIFEST = Path(__file__).resolve().parents[2] / "erosion" / "Cargo.toml"

Heights = NDArray[np.float64]


def hills() -> Heights:
    """Fractional Brownian relief, with hills a quarter of the map across."""
    white = np.fft.rfft2(np.random.default_rng(1).standard_normal((SIDE, SIDE)))
    frequency = np.hypot(np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE))
    relief = np.fft.irfft2(white / np.maximum(frequency, 4 / SIDE) ** 2)
    scaled = (relief - relief.min()) / np.ptp(relief) * 1000
    return np.asarray(scaled.astype(np.float32), dtype=np.float64)


def ours(heights: Heights) -> float:
    """Nanoseconds for a step, as the example measures them."""
    command = ["cargo", "run", "--quiet", "--release", "--manifest-path"]
    command += [str(MANIFEST), "--example", "time_stream_power"]
    data = heights.astype("<f4").tobytes()
    done = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True)
    return float(done.stdout)


def peer(grid: object, method: object) -> Callable[[Heights], float]:
    """A function that gives the peer's nanoseconds for a step."""
    resolver = fs.MSTSinkResolver(method, fs.MSTRouteMethod.CARVE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), resolver])
    eroder = fs.SPLEroder(graph, k_coef=1e-5, area_exp=0.5, slope_exp=1.0)
    area = np.empty((SIDE, SIDE))

    def step(heights: Heights) -> float:
        start = time.perf_counter_ns()
        graph.update_routes(heights)
        graph.accumulate(area, 1.0)
        eroder.erode(heights, area, 1000.0)
        return float(time.perf_counter_ns() - start)

    return step


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print a line of JSON")
    as_json = parser.parse_args().json

    heights = hills()
    # A flow graph does not keep its grid alive.
    grid = fs.RasterGrid([SIDE, SIDE], [10.0, 10.0], fs.NodeStatus.FIXED_VALUE)
    methods = [fs.MSTMethod.KRUSKAL, fs.MSTMethod.BORUVKA]
    sides = [ours, *(peer(grid, method) for method in methods)]
    rounds = [[side(heights) for side in sides] for _ in range(ROUNDS + 1)][1:]
    medians = [statistics.median(times) / SIDE**2 for times in zip(*rounds)]
    mine, theirs = medians[0], min(medians[1:])
    if as_json:
        row = {"case": "stream-power", "peer": "fastscapelib"}
        figures = {"ours_ns": mine, "peer_ns": theirs, "ratio": theirs / mine}
        print(json.dumps(row | {key: round(x, 3) for key, x in figures.items()}))
    else:
        print(f"{'case':<18} {'peer':<16} {'ours, ns':>9} {'peer, ns':>9} {'ratio':>6}")
        times = f"{mine:>9.3f} {theirs:>9.3f} {theirs / mine:>6.2f}"
        print(f"{'stream-power':<18} {'fastscapelib':<16} {times}")


if __name__ == "__main__":
    main()
