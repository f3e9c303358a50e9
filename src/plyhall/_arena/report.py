"""A run's report: one HTML page that needs no script and no other file."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from plyhall._arena import summary
from plyhall._arena.settings import Settings
from plyhall._arena.spsa import Spsa
from plyhall._arena.tally import Score, Tally
from plyhall._engines.secrets import hide_in_command
from plyhall._stats.elo import estimate

_POINTS = 120
_WIDTH, _HEIGHT, _LEFT, _BOTTOM, _PAD = 720, 260, 52, 38, 14
_STYLE = """
:root { color-scheme: light dark; --line: #2a6fc9 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; overflow-wrap: anywhere } h2 { font-size: 1.1rem; margin-top: 2rem }
div { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
td, th { padding: .25rem .6rem; text-align: right; border-bottom: 1px solid #8884 }
td:first-child, th:first-child, td:last-child, th:last-child { text-align: left }
svg { width: 100%; max-width: 720px; font-size: 12px } text { fill: currentColor }
.curve { fill: none; stroke: var(--line); stroke-width: 2 } .band { fill: var(--line); opacity: .18 }
.grid { stroke: #8884 } .limit { stroke: #c33; stroke-dasharray: 6 4 }
"""

Point = tuple[int, float, float]  # pairs, the figure, its error


def _samples(score: Score) -> Iterator[list[int]]:
    """The five counts, at even steps through the run."""
    counts, step = [0] * 5, max(1, len(score.cells) // _POINTS)
    for number, cell in enumerate(score.cells, 1):
        counts[cell] += 1
        if number % step == 0 or number == len(score.cells):
            yield counts


def _ticks(low: float, high: float) -> list[float]:
    rough = (high - low) / 5
    step = min(size for each in (1, 2, 5, 10) if (size := each * 10.0 ** math.floor(math.log10(rough))) >= rough)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _chart(title: str, points: Sequence[Point], limits: Sequence[float] = (), base: float = 0) -> str:
    if len(points) < 2:
        return f"<h2>{escape(title)}</h2><p>There are too few pairs with different scores for a curve.</p>"
    # The first intervals are vast, and would flatten the rest.
    heights = [y + side * error for _, y, error in points[len(points) // 5 :] for side in (-1, 1)]
    heights += [base, *limits, *(y for _, y, error in points if not error)]
    room = (max(heights) - min(heights)) * 0.08 or 1
    low, high, last = min(heights) - room, max(heights) + room, points[-1][0]

    def x_of(pairs: float) -> str:
        return f"{_LEFT + pairs / last * (_WIDTH - _LEFT - 2 * _PAD):.1f}"

    def y_of(figure: float) -> str:
        return f"{_PAD + (high - min(max(figure, low), high)) / (high - low) * (_HEIGHT - _BOTTOM - _PAD):.1f}"

    def rule(figure: float, style: str) -> str:
        return f'<line class="{style}" x1="{_LEFT}" x2="{x_of(last)}" y1="{y_of(figure)}" y2="{y_of(figure)}"/>'

    parts = [rule(y, "grid") for y in _ticks(low, high)] + [rule(y, "limit") for y in limits]
    parts += (f'<text x="{_LEFT - 6}" y="{y_of(y)}" dy="4" text-anchor="end">{y:zg}</text>' for y in _ticks(low, high))
    labels = [(x_of(x), _HEIGHT - 22, f"{x:,.0f}") for x in _ticks(0, last) if x % 1 == 0]
    for x, y, text in [*labels, (x_of(last / 2), _HEIGHT - 4, "pairs of games")]:
        parts.append(f'<text x="{x}" y="{y}" text-anchor="middle">{text}</text>')
    band = [(x, y + error) for x, y, error in points] + [(x, y - error) for x, y, error in reversed(points)]
    for shape, style, corners in (("polygon", "band", band), ("polyline", "curve", [p[:2] for p in points])):
        parts.append(f'<{shape} class="{style}" points="{" ".join(f"{x_of(x)},{y_of(y)}" for x, y in corners)}"/>')
    svg = f'<svg role="img" aria-label="{escape(title)}" viewBox="0 0 {_WIDTH} {_HEIGHT}">{"".join(parts)}</svg>'
    return f"<h2>{escape(title)}</h2>{svg}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    tags = ["th"] + ["td"] * (len(rows) - 1)
    cells = ("".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) for tag, row in zip(tags, rows, strict=True))
    return f"<div><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table></div>"


def _list(lines: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def as_html(settings: Settings, seed: int, tally: Tally) -> str:
    names = settings.names
    parts = [f"<p>{escape(settings.conditions.game)}: {tally.games:,} games, seed {seed}</p>"]
    parts += (_table(summary.standings(settings, tally)), _list(summary.findings(settings, tally)))
    if len(names) > 2:
        parts.append("<h2>Meetings</h2>" + _table(summary.meetings(settings, tally)))
    for other, score in [(b, score) for (a, b), score in sorted(tally.meetings.items()) if a == 0]:
        estimates = map(estimate, _samples(score))
        points = [(e.pairs, e.elo, e.elo_error) for e in estimates if e.elo is not None and e.elo_error is not None]
        parts.append(_chart(f"Elo of {names[0]} against {names[other]}, with its 95% interval", points))
    if sprt := settings.sprt:
        points = [(0, 0.0, 0.0), *((sum(counts), sprt.llr(counts), 0.0) for counts in _samples(tally.scores[0]))]
        parts.append(_chart("LLR, between the limits that accept H0 (below) and H1 (above)", points, sprt.limits))
    return _page(" against ".join(names) if len(names) == 2 else f"{len(names)} engines", parts, settings)


def of_tuning(settings: Settings, seed: int, spsa: Spsa, rows: Sequence[Sequence[str]], findings: Sequence[str]) -> str:
    parts = [f"<p>{escape(settings.conditions.game)}: {spsa.steps:,} pairs, seed {seed}</p>"]
    parts += (_table(rows), _list(findings))
    for number, each in enumerate(spsa.parameters):
        points = [(steps, value, 0.0) for steps, value in spsa.trail(number)]
        parts.append(_chart(f"{each.name}, between its limits", points, (each.low, each.high), each.start))
    return _page(f"Tuning {settings.names[0].removesuffix('+')}", parts, settings)


def _page(title: str, parts: Sequence[str], settings: Settings) -> str:
    rows = [["Engine", "Clock", "Depth", "Nodes", "Command"]]
    for each in settings.conditions.engines:
        command = f"{each.protocol}:{' '.join(hide_in_command(each.command))}"
        rows.append([each.name, *(str(limit or "none") for limit in (each.clock, each.depth, each.nodes)), command])
    body = "\n".join([f"<h1>{escape(title)}</h1>", *parts, "<h2>Engines</h2>" + _table(rows)])
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    return f'<!doctype html>\n<html lang="en">{head}<style>{_STYLE}</style>\n{body}\n</html>\n'
