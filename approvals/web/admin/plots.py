"""The geometry of plots: in percent, so that they fit any width without scaling their text."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

BAR_WIDTH = 0.7  # Of the room that a column has.


def percent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.2f}%" if whole else "0%"


@dataclass(frozen=True)
class Series:
    label: str
    tone: str
    counts: list[int]

    @property
    def total(self) -> int:
        return sum(self.counts)


@dataclass(frozen=True)
class Columns:
    """Stacked columns, with the first series at the bottom."""

    labels: list[str]
    series: list[Series]

    @property
    def total(self) -> int:
        return sum(each.total for each in self.series)

    @property
    def rows(self) -> list[tuple[str, list[int]]]:
        stacks = zip(*(each.counts for each in self.series), strict=True)
        return [(label, list(stack)) for label, stack in zip(self.labels, stacks, strict=True)]

    @property
    def top(self) -> int:
        """A round number that no column passes, and whose half is whole."""
        highest = max(sum(stack) for _, stack in self.rows)
        tops: Iterator[int] = (size * 10**power for power in count() for size in (2, 4, 6, 8, 10))
        return next(top for top in tops if top >= highest)

    def grid(self) -> list[tuple[str, int]]:
        return [("0%", self.top), ("50%", self.top // 2), ("100%", 0)]

    def ticks(self) -> list[tuple[str, str]]:
        places = (0, len(self.labels) // 2, len(self.labels) - 1)
        return [(percent(at + 0.5, len(self.labels)), self.labels[at]) for at in places]

    def bars(self) -> Iterator[dict[str, object]]:
        top, columns = self.top, len(self.labels)
        for at, (label, stack) in enumerate(self.rows):
            for level, series in enumerate(self.series):
                if stack[level]:
                    yield {
                        "x": percent(at + (1 - BAR_WIDTH) / 2, columns),
                        "y": percent(top - sum(stack[: level + 1]), top),
                        "width": percent(BAR_WIDTH, columns),
                        "height": percent(stack[level], top),
                        "label": label,
                        "series": series,
                        "count": stack[level],
                    }


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    longest: int
    note: str = ""

    @property
    def width(self) -> str:
        return percent(self.count, self.longest)
