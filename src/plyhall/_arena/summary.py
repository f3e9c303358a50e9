"""A run's results as text, JSON and CSV. A figure that the sample leaves undefined is said in words, or is null."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from plyhall._arena.settings import Settings
from plyhall._arena.tally import Score, Tally
from plyhall._stats.elo import Estimate

_CSV_COLUMNS = ("name", "games", "points", "wins", "draws", "losses", "forfeits", "mean_margin", "elo", "elo_error")


def _rounded(figure: float | None, places: int = 2) -> float | None:
    return None if figure is None else round(figure, places) + 0.0


def _figures(score: Score, estimate: Estimate) -> dict[str, Any]:
    return {
        "games": score.games,
        "points": score.points,
        "wins": score.wins,
        "draws": score.draws,
        "losses": score.losses,
        "mean_margin": _rounded(score.mean_margin),
        "pentanomial": score.pairs,
        "elo": _rounded(estimate.elo),
        "elo_error": _rounded(estimate.elo_error),
        "normalized_elo": _rounded(estimate.normalized),
        "normalized_elo_error": _rounded(estimate.normalized_error),
        "los": _rounded(estimate.los, 4),
        **(
            {"synchro": dict(zip(("wins", "draws", "losses"), score.synchro, strict=True))}
            if any(score.synchro)
            else {}
        ),
    }


def _engines(settings: Settings, tally: Tally) -> list[dict[str, Any]]:
    return [
        {"name": name, **_figures(score, estimate), "forfeits": score.faults.total(), "faults": dict(score.faults)}
        | {"thinking_seconds": _rounded(score.thinking, 3), "cpu_seconds": _rounded(score.cpu)}
        for name, score, estimate in zip(settings.names, tally.scores, tally.estimates(), strict=True)
    ]


def as_json(settings: Settings, seed: int, tally: Tally, is_finished: bool) -> dict[str, Any]:
    names, sprt = settings.names, settings.sprt
    meetings = sorted(tally.meetings.items())
    return {
        "game": settings.conditions.game,
        "seed": seed,
        "finished": is_finished,
        "games": tally.games,
        "moves": tally.moves,
        "repeats": tally.repeats,
        "adjudicated": tally.adjudicated,
        "engines": _engines(settings, tally),
        "meetings": [
            {"engines": [names[a], names[b]], **_figures(score, score.estimate)} for (a, b), score in meetings
        ],
        "sprt": sprt
        and asdict(sprt)
        | {"llr": _rounded(tally.llr, 4), "limits": [_rounded(x, 4) for x in sprt.limits], "accepted": tally.verdict},
    }


def as_csv(settings: Settings, tally: Tally) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, ("rank", *_CSV_COLUMNS, "los", "cpu_seconds"), extrasaction="ignore")
    writer.writeheader()
    engines = _engines(settings, tally)
    for rank, number in enumerate(ranking(tally), 1):
        name = engines[number]["name"]
        # A spreadsheet would take such a name for a formula.
        writer.writerow(engines[number] | {"rank": rank, "name": "'" + name if name[0] in "+-" else name})
    return text.getvalue()


def ranking(tally: Tally) -> list[int]:
    elos = [each.elo if len(tally.scores) > 2 else None for each in tally.estimates()]
    return sorted(range(len(elos)), key=lambda n: (elos[n] is None, -(elos[n] or 0), -tally.scores[n].points))


def _row(name: str, score: Score) -> list[str]:
    margin, share = score.mean_margin, f"{score.points / score.games:.1%}" if score.games else "-"
    counts = map(str, (score.games, score.wins, score.draws, score.losses))
    return [name, *counts, share, "-" if margin is None else f"{margin:+z.2f}"]


_HEADS = ["Games", "Wins", "Draws", "Losses", "Score", "Margin"]


def standings(settings: Settings, tally: Tally) -> list[list[str]]:
    rows = [["Engine", *_HEADS, "Forfeits", "CPU s", "Elo"]]
    estimates = tally.estimates()
    for number in ranking(tally):
        score = tally.scores[number]
        more = [str(score.faults.total()), f"{score.cpu:.1f}", estimates[number].elo_in_words()]
        rows.append(_row(settings.names[number], score) + more)
    return rows


def meetings(settings: Settings, tally: Tally) -> list[list[str]]:
    rows = [["Meeting", *_HEADS, "Elo"]]
    for (first, second), score in sorted(tally.meetings.items()):
        name = f"{settings.names[first]} - {settings.names[second]}"
        rows.append([*_row(name, score), score.estimate.elo_in_words()])
    return rows


def findings(settings: Settings, tally: Tally) -> list[str]:
    lines = []
    if len(settings.names) == 2:
        score = tally.scores[0]
        estimate = score.estimate
        lines.append(f"{settings.names[0]} against {settings.names[1]}: Elo {estimate.elo_in_words()}")
        if estimate.los is not None:
            normalized = f"{estimate.normalized:+z.1f} ± {estimate.normalized_error:.1f}"
            lines.append(f"Normalized Elo {normalized}, likelihood of superiority {estimate.los:.1%}")
        elif estimate.pairs:
            lines.append("Normalized Elo and the likelihood of superiority are undefined until pairs differ")
        lines.append(f"Pairs with 0, ½, 1, 1½ and 2 points: {', '.join(map(str, score.pairs))}")
        if any(score.synchro):
            lines.append(
                "Synchro matches, by the mean of both boards: {} won, {} drawn, {} lost".format(*score.synchro)
            )
    if sprt := settings.sprt:
        verdict = f"{tally.verdict} accepted" if tally.verdict else "no decision"
        if tally.has_run_out:
            verdict += ", as there are no new games to play"
        limits = "{:.2f}, {:.2f}".format(*sprt.limits)
        lines.append(
            f"SPRT [{sprt.elo0:g}, {sprt.elo1:g}] in {sprt.model} Elo: LLR {tally.llr:z.2f} ({limits}), {verdict}"
        )
    lines += mishaps(settings, tally)
    if tally.repeats:
        lines.append(f"{tally.repeats} of {tally.games} games repeat an earlier pair, and are left out of the Elo")
    return lines


def mishaps(settings: Settings, tally: Tally) -> list[str]:
    """The games that were not played out."""
    lines = []
    for name, score in zip(settings.names, tally.scores, strict=True):
        if score.faults:
            lines.append(f"Forfeits of {name}: {', '.join(f'{n} {kind}' for kind, n in score.faults.most_common())}")
    if any(settings.conditions.adjudication):
        lines.append(f"{tally.adjudicated} of {tally.games} games were adjudicated")
    return lines


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *(row[n].rjust(widths[n]) for n in range(1, len(row) - 1)), row[-1]])
        for row in rows
    ]


def as_text(settings: Settings, seed: int, tally: Tally) -> str:
    blocks = [[f"{settings.conditions.game}: {tally.games} games, {tally.moves} moves, seed {seed}"]]
    blocks.append(table(standings(settings, tally)))
    if len(settings.names) > 2:
        blocks.append(table(meetings(settings, tally)))
    blocks.append(findings(settings, tally))
    return "\n\n".join("\n".join(block) for block in blocks if block)


def in_short(settings: Settings, tally: Tally) -> str:
    """For the progress line: the first of two engines, or the leader of more."""
    names = settings.names
    shown = 0 if len(names) == 2 else max(range(len(names)), key=lambda n: tally.scores[n].points)
    score = tally.scores[shown]
    parts = [f"{names[shown]} +{score.wins} ={score.draws} -{score.losses}"]
    if score.estimate.elo_error is not None:
        parts.append(f"Elo {score.estimate.elo_in_words()}")
    if tally.sprt:
        parts.append(f"LLR {tally.llr:z.2f} ({tally.sprt.limits[0]:.2f}, {tally.sprt.limits[1]:.2f})")
    return "  ".join(parts)
