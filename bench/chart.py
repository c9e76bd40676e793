#!/usr/bin/python3
"""Draws docs/images/speed.svg from the table of large files in docs/performance.md, where the figures stand."""

import re
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parent.parent / "docs"
LEFT, WIDTH, TOP, ROW = 130, 440, 44, 40
OURS, THEIRS = "#d9622b", "#9aa3ad"


class Comparison(NamedTuple):
    workload: str
    peer: str
    ours: float
    theirs: float


def comparisons_in(page: str) -> list[Comparison]:
    """The rows whose first four cells are a workload, its peer, and each side's milliseconds."""
    table = page[page.index("| Workload |"):].split("\n\n")[0]
    rows = re.findall(r"^\| `(.+?)`.*? \| (.+?) \| ([\d.,]+) \| ([\d.,]+) \|", table, re.MULTILINE)
    return [Comparison(workload, peer, float(ours.replace(",", "")), float(theirs.replace(",", "")))
            for workload, peer, theirs, ours in rows]


def bar(y: int, share: float, colour: str, label: str) -> str:
    width = share * WIDTH
    return (f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="14" fill="{colour}"/>'
            f'<text x="{LEFT + width + 6:.0f}" y="{y + 12}">{label}</text>')


def chart_of(comparisons: list[Comparison]) -> str:
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{TOP + ROW * len(comparisons)}" '
             'font-family="sans-serif" font-size="13" fill="#222">',
             '<rect width="100%" height="100%" fill="#fff"/>',
             '<text x="12" y="24" font-weight="bold">'
             'Load time beside the fastest peer that was timed. Shorter is better.</text>']
    for row, comparison in enumerate(comparisons):
        y, longest = TOP + ROW * row, max(comparison.ours, comparison.theirs)
        lines += [f'<text x="12" y="{y + 19}">{comparison.workload}</text>',
                  bar(y, comparison.ours / longest, OURS, f"meshkiln, {comparison.ours:,g} ms"),
                  bar(y + 15, comparison.theirs / longest, THEIRS, f"{comparison.peer}, {comparison.theirs:,g} ms")]
    return "\n".join([*lines, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "images/speed.svg").write_text(chart_of(comparisons_in((DOCS / "performance.md").read_text())))
