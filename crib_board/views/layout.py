"""Which LED is which hole, and where it sits. docs/layouts.md describes the file.

A file lays runs of LEDs and runs of holes on one grid; a hole is lit by the LED in its place.
"""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from crib_board.textfile import read_file
from crib_board.tomlfile import convert, parse_toml

FORMAT = 1
BUILT_IN = ("strip", "strip-160", "panels", "panels-chain")
TRACKS = 3
HOLES = 122  # the start hole is 0, the game hole 121
CHANNEL_LIMIT = 512
SIZE_LIMIT = 256 * 1024

Point = tuple[float, float]

_Coordinate = Annotated[float, Meta(ge=-10_000, le=10_000)]
_Cells = Annotated[tuple[_Coordinate, _Coordinate], Meta(description="[column, row]")]
_Spacing = Annotated[float, Meta(ge=1, le=1000)]
_OneOfThree = Annotated[int, Meta(ge=1, le=3, description="1, 2 or 3")]
_Count = Annotated[int, Meta(ge=1, le=CHANNEL_LIMIT, description=f"1 to {CHANNEL_LIMIT}")]


class Layout(Struct, frozen=True):
    """LEDs are counted from 0, channel after channel, as in a frame."""

    title: str
    channels: tuple[int, ...]  # how many LEDs hang on each data pin
    positions: tuple[Point, ...]  # by LED: mm right and down from the leftmost and topmost
    tracks: tuple[tuple[int, ...], ...]  # tracks[side - 1][hole] is that hole's LED

    @property
    def led_count(self) -> int:
        return len(self.positions)

    def describe(self) -> dict[str, Any]:
        """For the browser. `width` and `height` span the LEDs' centres, in mm."""
        return {
            "title": self.title,
            "width": max(x for x, _ in self.positions),
            "height": max(y for _, y in self.positions),
            "channels": list(self.channels),
            "leds": [list(position) for position in self.positions],
            "tracks": [list(track) for track in self.tracks],
        }


class _Zigzag(Struct, forbid_unknown_fields=True):
    every: _Count
    step: _Cells


class _Leds(Struct, forbid_unknown_fields=True):
    channel: _OneOfThree
    count: _Count
    at: _Cells
    step: _Cells = (1, 0)
    zigzag: _Zigzag | None = None

    def cell(self, index: int) -> Point:
        if self.zigzag is None:
            return _moved(self.at, self.step, index)
        line, along = divmod(index, self.zigzag.every)
        if line % 2:
            along = self.zigzag.every - 1 - along
        return _moved(_moved(self.at, self.zigzag.step, line), self.step, along)


class _Holes(Struct, forbid_unknown_fields=True):
    track: _OneOfThree
    first: int
    last: int
    at: _Cells
    step: _Cells = (1, 0)


class _LayoutFile(Struct, forbid_unknown_fields=True):
    format: int
    grid: Annotated[tuple[_Spacing, _Spacing], Meta(description="two sizes from 1 to 1000 mm")]
    leds: list[_Leds]
    holes: list[_Holes]
    title: Annotated[str, Meta(max_length=80)] = ""


def built_in_text(name: str) -> str:
    return (Path(__file__).parents[1] / "layouts" / f"{name}.toml").read_text("utf-8")


def load_layout(name_or_path: str | Path = "strip") -> Layout:
    """A built-in layout or a user's file. A ValueError names the file and what is at fault."""
    if name_or_path in BUILT_IN:
        text = built_in_text(str(name_or_path))
    elif Path(name_or_path).suffix or Path(name_or_path).is_file():
        text = read_file(Path(name_or_path), SIZE_LIMIT)
    else:
        names = ", ".join(BUILT_IN)
        raise ValueError(f"unknown layout {str(name_or_path)!r}; expected {names} or a file")
    try:
        return parse_layout(text)
    except ValueError as error:
        raise ValueError(f"{name_or_path}: {error}") from None


def parse_layout(text: str) -> Layout:
    file = _read(text)
    channels = _channels(file.leds)
    names = [
        f"LED {number} of channel {channel}"
        for channel, count in enumerate(channels, 1)
        for number in range(1, count + 1)
    ]
    leds: dict[Point, int] = {}
    for run in sorted(file.leds, key=lambda run: run.channel):
        for cell in map(run.cell, range(run.count)):
            if cell in leds:
                clash = f"{names[leds[cell]]} and {names[len(leds)]}"
                raise ValueError(f"{clash} are both at {_shown(cell)}")
            leds[cell] = len(leds)
    tracks = _tracks(file.holes, leds, names)
    left, top = min(x for x, _ in leds), min(y for _, y in leds)
    across, down = file.grid
    positions = tuple((round((x - left) * across, 3), round((y - top) * down, 3)) for x, y in leds)
    return Layout(file.title, channels, positions, tracks)


def _read(text: str) -> _LayoutFile:
    document = parse_toml(text)
    # Checked first, as a newer format may have fields that this one would call unknown.
    if document.get("format") != FORMAT:
        found = (
            f"says format = {document['format']!r:.20}" if "format" in document else "has no format"
        )
        raise ValueError(f"the file {found}; this version reads format = {FORMAT}")
    return convert(document, _LayoutFile)


def _channels(runs: list[_Leds]) -> tuple[int, ...]:
    last = max((run.channel for run in runs), default=1)
    counts = tuple(sum(run.count for run in runs if run.channel == n + 1) for n in range(last))
    for channel, count in enumerate(counts, 1):
        if not 1 <= count <= CHANNEL_LIMIT:
            raise ValueError(f"channel {channel} has {count} LEDs; expected 1 to {CHANNEL_LIMIT}")
    return counts


def _tracks(
    runs: list[_Holes], leds: dict[Point, int], names: list[str]
) -> tuple[tuple[int, ...], ...]:
    tracks: list[dict[int, int]] = [{} for _ in range(TRACKS)]
    taken: dict[int, str] = {}
    for run in runs:
        if not 0 <= run.first <= run.last < HOLES:
            raise ValueError(
                f"holes {run.first} to {run.last} of track {run.track}: "
                f"expected first, then last, from 0 to {HOLES - 1}"
            )
        for hole in range(run.first, run.last + 1):
            name = f"hole {hole} of track {run.track}"
            cell = _moved(run.at, run.step, hole - run.first)
            if hole in tracks[run.track - 1]:
                raise ValueError(f"{name} is given twice")
            if cell not in leds:
                raise ValueError(f"{name} is at {_shown(cell)}, where there is no LED")
            led = leds[cell]
            if led in taken:
                raise ValueError(f"{names[led]} is under both {taken[led]} and {name}")
            taken[led] = name
            tracks[run.track - 1][hole] = led
    for number, track in enumerate(tracks, 1):
        for hole in range(HOLES):
            if hole not in track:
                raise ValueError(f"hole {hole} of track {number} is missing")
    return tuple(tuple(track[hole] for hole in range(HOLES)) for track in tracks)


def _moved(start: Point, step: Point, times: int) -> Point:
    # Rounded, so that the same place reached by two sums is the same key.
    return round(start[0] + step[0] * times, 4), round(start[1] + step[1] * times, 4)


def _shown(cell: Point) -> str:
    return f"[{cell[0]:g}, {cell[1]:g}]"
