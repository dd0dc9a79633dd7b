"""One table of results, and one plot."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    measure: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    beside: str = ""

    @classmethod
    def share(
        cls,
        measure: str,
        cases: list[bool],
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> "Row":
        percent = 100 * sum(cases) / max(len(cases), 1)
        return cls(measure, percent, "%", at_least, at_most, f"{sum(cases)} of {len(cases)}")

    @property
    def met(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return not too_low and (self.at_most is None or self.value <= self.at_most)

    def cells(self) -> list[str]:
        unit = f" {self.unit}" if self.unit.isalpha() else self.unit
        value = f"{self.value:.0f}" if self.value >= 100 else f"{self.value:.3g}"
        if self.at_least is None and self.at_most is None:
            return [self.measure, value + unit, "", "", self.beside]
        target = f"≥ {self.at_least:g}" if self.at_most is None else f"≤ {self.at_most:g}"
        return [self.measure, value + unit, target + unit, "yes" if self.met else "NO", self.beside]


def table(rows: list[Row]) -> str:
    """In Markdown."""
    lines = [["Measure", "Result", "Target", "Met", "Beside it"], *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def plot(curves: dict[str, dict[int, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        axes.loglog(list(points), list(points.values()), marker="o", label=name)
    axes.set(title="Recall latency against size", xlabel="Memories", ylabel="Median, ms")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.grid(which="both", alpha=0.2)
    axes.legend()
    figure.savefig(path, dpi=110)
