"""The referee's events as lines."""

from collections.abc import Callable, Container, Iterable
from typing import Any

from plyhall._notation import Move
from plyhall._numbers import plain
from plyhall._protocol.framing import MAX_LINE
from plyhall._protocol.lines import format_line
from plyhall._protocol.pictures import json_lines, picture_json
from plyhall._referee import Setup
from plyhall._referee import events as ev
from plyhall._rules import IllegalMove, definition_to_word

Options = Container[str]
"""The optional lines that a client has turned on."""


def _joined(items: Iterable[object]) -> str:
    return ",".join(map(str, items))


def _names(setup: Setup, seating: tuple[int, ...]) -> str:
    return _joined(setup.players[player] for player in seating)


def _started(event: ev.Started, match: int, setup: Setup, options: Options) -> str:
    clocks = [setup.clocks[player] for player in event.seating]
    return format_line(
        "start",
        f"{match}.{event.board}",
        game=setup.game,
        players=_names(setup, event.seating),
        clock=clocks[0],
        position=event.position,
        komi=None if event.komi is None else plain(event.komi),
        bidding=1 if event.bidding else None,
        settings=";".join(map(str, clocks)) if len(set(clocks)) > 1 else None,
        definition=definition_to_word(setup.game.definition) or None,
    )


def _moved(event: ev.Moved, match: int, setup: Setup, options: Options) -> str:
    return f"moved {match}.{event.board} {event.ply} {event.move}"


def _shown(event: ev.Shown, match: int, setup: Setup, options: Options) -> str:
    state = _state(event, match, setup) if "state" in options else ""
    if "diagram" not in options:
        return state
    diagram = json_lines(f"diagram {match}.{event.board} {event.ply}", picture_json(event.position))
    return f"{state}\n{diagram}" if state else diagram


def _state(event: ev.Shown, match: int, setup: Setup) -> str:
    position = event.position
    mover = setup.players[event.seating[position.to_move]]
    return (
        f"state {match}.{event.board} {event.ply} position={position} tomove={mover} "
        f"scores={_joined(position.scores)} clocks={_joined(event.clocks)}"
    )


def _turn(event: ev.Turn, match: int, setup: Setup, options: Options) -> str:
    place = f"{match}.{event.board} {event.ply}"
    turn = f"turn {place} clocks={_joined(event.clocks)}{' bidding=1' if event.bidding else ''}"
    if "legal" not in options or not setup.game.has_rules:
        return turn
    bid = "'Bid+0'" if event.bidding else ""
    words, room = [], MAX_LINE - len(place) - len("legal \n")
    for move in event.position.legal_moves():
        word = f"{move}{bid}"
        if (room := room - len(word) - 1) < 0:
            break
        words.append(word)
    return f"legal {place} {' '.join(words)}\n{turn}"


def _held(event: ev.Held, match: int, setup: Setup, options: Options) -> str:
    return f"held {match}.0 0"


def _overtime(event: ev.Overtime, match: int, setup: Setup, options: Options) -> str:
    return f"overtime {match}.{event.board} {setup.players[event.player]}"


def _proposed(event: ev.Proposed, match: int, setup: Setup, options: Options) -> str:
    value = None if event.value is None else plain(event.value)
    return format_line("proposed", f"{match}.0", event.kind, by=setup.players[event.player], value=value)


def _rejected(event: ev.Rejected, match: int, setup: Setup, options: Options) -> str:
    return f"rejected {match}.0 by={setup.players[event.player]}"


def _objected(event: ev.Objected, match: int, setup: Setup, options: Options) -> str:
    # The move and the objection may each have filled a line.
    return f"objected {match}.0 {event.ply} {setup.players[event.player]} {str(event.move)[: MAX_LINE // 5]}"


def _paused(event: ev.Paused, match: int, setup: Setup, options: Options) -> str:
    return f"paused {match}.0 {event.is_paused:d}"


def _left(event: ev.Left, match: int, setup: Setup, options: Options) -> str:
    return f"out {match}.0 {setup.players[event.player]} reason={event.reason}"


def _ended(event: ev.Ended, match: int, setup: Setup, options: Options) -> str:
    winner, margin, reason = event.outcome
    return format_line(
        "end",
        f"{match}.{event.board}",
        winner=None if winner is None else setup.players[event.seating[winner]],
        result=None if margin is None else plain(margin),
        reason=reason,
    )


def _finished(event: ev.Finished, match: int, setup: Setup, options: Options) -> str:
    result = event.result
    return format_line(
        "result",
        match,
        players=_names(setup, event.seating),
        winner=None if result.winner is None else setup.players[result.winner],
        margins=result.margins and _joined(plain(result.margins[player]) for player in event.seating),
        aborted=1 if result.aborted else None,
    )


_WRITERS: dict[type[ev.Event], Callable[[Any, int, Setup, Options], str]] = {
    ev.Started: _started,
    ev.Moved: _moved,
    ev.Shown: _shown,
    ev.Turn: _turn,
    ev.Held: _held,
    ev.Overtime: _overtime,
    ev.Proposed: _proposed,
    ev.Rejected: _rejected,
    ev.Objected: _objected,
    ev.Paused: _paused,
    ev.Left: _left,
    ev.Ended: _ended,
    ev.Finished: _finished,
}


def render(match: int, setup: Setup, events: Iterable[ev.Event], options: Options) -> str:
    """The lines, each with its ending, for events that `seen_by` has let through."""
    return "".join([f"{line}\n" for event in events if (line := _WRITERS[type(event)](event, match, setup, options))])


def render_move(match: int, played: ev.Played, viewer: int | None) -> str:
    """What `render` makes of its events for a client without options. These lines are nearly all the traffic."""
    board, ply, clocks = f"{match}.{played.board}", played.ply, played.clocks
    if viewer != played.mover:
        return f"moved {board} {ply} {played.move!s}\n"
    times = f"{clocks[0]},{clocks[1]}" if len(clocks) == 2 else _joined(clocks)
    return f"moved {board} {ply} {played.move!s}\nturn {board} {ply + 1} clocks={times}\n"


def refused_line(board: str, ply: int, move: Move | None, error: IllegalMove | None) -> str:
    """With no move, the text did not parse."""
    return f"refused {board} {ply} {move or ''}'{error.name if error else 'Illegal-Syntax'}'"
