"""What a measure reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    measure: str
    found: str
    target: str
    is_met: bool


def ratio(measure: str, ours: float, theirs: float, unit: str, most: float, of: str) -> Result:
    found = f"{ours:,.1f} / {theirs:,.1f} {unit} = {ours / theirs:.3g}x"
    return Result(measure, found, f"at most {most:g}x {of}", ours <= most * theirs)


def note(text: str) -> None:
    """A figure that has no target."""
    print(f"  {text}", flush=True)
