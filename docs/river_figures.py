#!/usr/bin/env python3
"""Redraws the rendered figures of how-rivers-work.md, from bakes.

    python3 docs/river_figures.py target/release/cuesta

It needs NumPy and Pillow. The page's SVG diagrams are edited as text.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Array: TypeAlias = NDArray[Any]
Colour = tuple[int, int, int]

IMAGES = Path(__file__).parent / "images"
# Pictures are drawn this many times too large, and shrunk, which smooths their lines.
OVERSAMPLING = 2
WATER = (150, 185, 215)
INHERITED = (15, 70, 170)
NEW = (225, 80, 10)

# The coarsest level is 5. Rivers are wide for their size, so that each level lists its new streams.
COAST = """
version = 2
seed = 3
terrain = { height = "land", range = [-300, 900], sea_level = 0 }
rivers = { basin_size = 51200, river_width = 6, river_catchment = 2e5, lakes = 0 }

[layers.land]
kind = "add"
inputs = [
  { kind = "curve", source = { kind = "z" }, interpolation = "linear", keys = [[-20000, 900], [6000, 420], [17000, -60]] },
  { kind = "perlin", wavelength = 7000, octaves = 8, amplitude = 330 },
]
"""

HILLS = """
seed = 2
terrain = { height = "land", range = [-300, 900], sea_level = 0 }
layers.land = { kind = "perlin", wavelength = 6000, octaves = 7, amplitude = 700, offset = 190 }
"""


@dataclass
class Bake:
    heights: Array
    rivers: list[dict[str, Any]]


def bake(recipe: str, *flags: str) -> Bake:
    """Bakes a recipe's text."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "recipe.toml").write_text(recipe)
        command = [sys.argv[1], "bake", str(folder / "recipe.toml"), "--out", name]
        command += ["--no-plants", "--maps=height", *flags]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        heights = np.array(Image.open(folder / "height.tif"))
        lines = folder / "rivers.json"
        rivers = json.loads(lines.read_text())["rivers"] if lines.exists() else []
        return Bake(heights, rivers)


@dataclass
class Panel:
    """A view of the square from the origin to `metres` east and south."""

    metres: int
    pixels: int
    # The samples that are baked beyond each side, so that rivers are seen to enter.
    MARGIN = 4

    def bake(self, recipe: str, spacing: int) -> Bake:
        size = self.metres // spacing + 1 + 2 * self.MARGIN
        origin = f"--origin=-{self.MARGIN},-{self.MARGIN}"
        return bake(recipe, origin, f"--size={size}", f"--spacing={spacing}")

    def shade(self, land: Bake) -> Image.Image:
        """Shaded relief, with the sea."""
        side = OVERSAMPLING * self.pixels
        first, last = self.MARGIN + 0.5, len(land.heights) - self.MARGIN - 0.5
        ground, box = Image.fromarray(land.heights), (first, first, last, last)
        heights = np.array(ground.resize((side, side), Image.Resampling.BICUBIC, box))
        # A cubic overshoots, and would put sea in narrow valleys.
        shores = np.array(ground.resize((side, side), Image.Resampling.BILINEAR, box))
        south, east = np.gradient(heights, self.metres / side)
        light = 0.86 + 0.3 * np.tanh(1.6 * (south + east))
        tints = [(176, 200, 160), (222, 214, 176), (238, 232, 224)]
        colours = [np.interp(heights, [0, 300, 700], part) for part in zip(*tints)]
        pixels = np.dstack(colours) * light[..., None]
        pixels[shores <= 0] = WATER
        return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))

    def trace(
        self, picture: Image.Image, points: list[Any], colour: Colour, width: int
    ) -> None:
        scale = picture.width / self.metres
        line = [(x * scale, z * scale) for x, _, z in points]
        if line:
            ImageDraw.Draw(picture).line(line, colour, width, "curve")

    def finish(self, picture: Image.Image, title: str) -> Image.Image:
        """Shrinks a picture, and writes a title above it."""
        panel = Image.new("RGB", (self.pixels, self.pixels + 26), "white")
        small = picture.resize((self.pixels, self.pixels), Image.Resampling.LANCZOS)
        panel.paste(small, (0, 26))
        ImageDraw.Draw(panel).text((2, 5), title, "black", ImageFont.load_default(15))
        return panel


def save(name: str, panels: list[Image.Image], columns: int) -> None:
    width, height = panels[0].width + 6, panels[0].height
    size = (columns * width - 6, len(panels) // columns * height)
    sheet = Image.new("RGB", size, "white")
    for index, panel in enumerate(panels):
        sheet.paste(panel, (index % columns * width, index // columns * height))
    sheet.save(IMAGES / name, quality=64, subsampling=0, optimize=True)


def levels() -> None:
    """One square on each level. A river is inherited from its first station that the last level had."""
    panel, panels = Panel(16384, 300), []
    known: set[tuple[float, float]] = set()
    for level in range(5, -1, -1):
        cell = 32 << level
        land = panel.bake(COAST, cell)
        picture = panel.shade(land)
        for river in sorted(land.rivers, key=lambda river: river["discharges"][-1]):
            points = river["points"]
            old = (i for i, (x, _, z) in enumerate(points) if (x, z) in known)
            first = next(old, len(points))
            width = 1 + min(int(river["widths"][-1] ** 0.5 / 1.6), 4)
            panel.trace(picture, points[: first + 1], NEW, max(width, 2))
            panel.trace(picture, points[first:], INHERITED, width)
        known = {(x, z) for river in land.rivers for x, _, z in river["points"]}
        panels.append(panel.finish(picture, f"Level {level}: cells of {cell:,} m"))
    save("rivers-levels.jpg", panels, 3)


def keeping_land() -> None:
    """Small hills and seas, as each version's defaults leave them."""
    panel, panels = Panel(16384, 300), []
    for title, recipe in [
        ("The base", "version = 2" + HILLS),
        ("Version 1", "version = 1" + HILLS + "[rivers]"),
        ("Version 2", "version = 2" + HILLS + "[rivers]"),
    ]:
        land = panel.bake(recipe, 32)
        picture = panel.shade(land)
        for river in land.rivers:
            panel.trace(picture, river["points"], INHERITED, 2)
        panels.append(panel.finish(picture, title))
    save("rivers-keep-land.jpg", panels, 3)


def chart_of(river: dict[str, Any], radius: float, widest: float) -> int:
    """The chart that made a river which is `widest` metres wide there.

    No output names it. But a listed width is divided by the chart's scale, and
    that gives the angle to the chart's centre, as in `planet/chart.rs`.
    """
    corners = np.array([c for c in itertools.product([-1, 0, 1], repeat=3) if any(c)])
    centres = corners / np.linalg.norm(corners, axis=1, keepdims=True)
    east, _, south = np.array(river["points"]).T / radius
    ring = np.cos(south)
    places = np.stack([ring * np.sin(east), -np.sin(south), ring * np.cos(east)])
    widths = widest * (1 + centres @ places) / (2 * 0.93)
    return int(np.median(abs(widths - river["widths"]), axis=1).argmin())


def charts() -> None:
    """The trunk rivers of `earth`, in a colour for each chart."""
    radius, width = 6371000, 900 * OVERSAMPLING
    preset = IMAGES.parents[1] / "world/presets/earth.toml"
    # Every trunk is then as wide as a river can be, and so is listed. None moves.
    flags = ["--set=rivers.river_width=1000", "--set=rivers.river_catchment=1"]
    land = bake(preset.read_text(), "--size=721x361", "--fade", *flags)
    ground = Image.fromarray(land.heights).resize((width, width // 2))
    is_land = np.array(ground)[..., None] > 0
    pixels = np.where(is_land, (250, 248, 240), (205, 220, 232))
    picture = Image.fromarray(pixels.astype(np.uint8))

    owners = [chart_of(river, radius, 500) for river in land.rivers]
    by_size = [chart for chart, _ in Counter(owners).most_common()]
    colours = ["#0f46aa", "#e1500a", "#14823c", "#a01e96", "#8c6400", "#008c96"]
    colours += ["#c80028", "#000000", "#6e50dc", "#78a000", "#f05aa0", "#646464"]
    for river, chart in zip(land.rivers, owners):
        east, _, south = np.array(river["points"]).T / (2 * np.pi * radius)
        line = zip((east + 0.5) * width, (south + 0.25) * width)
        thickness = 2 + int((river["discharges"][-1] / 4000) ** 0.3)
        colour = colours[by_size.index(chart) % len(colours)]
        for start, end in itertools.pairwise(line):
            if abs(start[0] - end[0]) < width / 2:
                ImageDraw.Draw(picture).line([start, end], colour, thickness)
    small = picture.reduce(OVERSAMPLING)
    small.quantize(48).save(IMAGES / "rivers-charts.png", optimize=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    levels()
    keeping_land()
    charts()
