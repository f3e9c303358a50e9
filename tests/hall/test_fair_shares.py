"""What one user can make the others wait for, or the server keep."""

import asyncio
import time
from decimal import Decimal
from random import Random

import pytest

from plyhall import parse_game, parse_move
from plyhall._hall.accounts import Account
from plyhall._hall.club.administrator import Administrator
from plyhall._hall.errors import HallError
from plyhall._hall.hall import open_hall
from plyhall._hall.idle_guests import KEEP_SECONDS, let_idle_guests_go
from plyhall._hall.limits import Limits
from plyhall._hall.tournaments.model import Plan
from plyhall._hall.tournaments.organiser import Organiser
from plyhall._protocol.pictures import Still, change, picture_of
from plyhall._referee import UNTIMED, Match, Setup, parse_clock
from plyhall._referee.proposals import Refusal


def played(name, plies):
    match, rng = Match(Setup(parse_game(name).start(), ("a", "b"), (parse_clock("1h+1s"),) * 2, (0, 1))), Random(1)
    board = match.boards[0]
    while len(board.plies) < plies and not match.result:
        match.move(
            board.mover, 0, len(board.plies), rng.choice(board.position.legal_moves()[:40]), 0, rng.randrange(99)
        )
    return match


@pytest.mark.parametrize("plies", [1, 2, 3, 4, 5, 128])
def test_an_undo_gives_the_earlier_match_without_playing_it_again(plies, monkeypatch):
    match, earlier, calls = played("free:30x30", 202), played("free:30x30", 202 - plies).boards[0], []
    kind = type(earlier.position)
    after = kind.after
    monkeypatch.setattr(kind, "after", lambda *arguments: calls.append(1) or after(*arguments))
    for player in (0, 1):
        match.propose(player, "undo", Decimal(plies), 0)
    assert len(calls) < 4
    for board in (match.boards[0], Match.replay(match.setup, match.log).boards[0]):
        assert (board.position, board.plies, board.readings(0)) == (
            earlier.position,
            earlier.plies,
            earlier.readings(0),
        )


def test_a_longer_undo_is_refused_but_a_stored_one_replays():
    match = played("free:30x30", 202)
    with pytest.raises(Refusal):
        match.propose(0, "undo", Decimal(150), 0)
    stored = Match.replay(match.setup, [*match.log, "propose 0 0 0 undo 150", "propose 0 1 0 undo 150"])
    assert stored.boards[0].position == played("free:30x30", 52).boards[0].position


@pytest.mark.parametrize("name", ["8", "kropki:8:russian", "free:3x3", "chess"])
def test_a_step_of_a_replay_is_the_difference_of_the_whole_pictures(name):
    position = parse_game(name).start()
    stacking = map(parse_move, ["A1", "A1", "A1", "A1:B2"] if name.startswith("free") else [])
    for move in [*stacking] or [ply.move for ply in played(name, 60).boards[0].plies]:
        before, position = position, position.play(move)
        assert Still(position).change_from(Still(before)) == change(picture_of(before), picture_of(position))


async def test_large_offers_cannot_keep_a_player_out_or_shut_out_small_ones(tmp_path):
    game, victim = parse_game("free:60x60"), Account("victim")
    start = game.position(";".join(f"{c}{r}=*1" for c in "ABCDEFGHIJKLMNOPQRST" for r in range(1, 61)) + "::1")
    async with open_hall(tmp_path) as hall:
        with pytest.raises(HallError, match="large offers"):
            for n in range(100):
                last = hall.lobby.ask(Account(f"g{n}"), game, UNTIMED, [victim], start=start)
        small = hall.lobby.ask(Account("friend"), parse_game("8"), UNTIMED, [victim])
        for _ in range(200):  # as an earlier release may have stored them
            hall.lobby.restore(last)
        shown = hall.lobby.shown_at_login("victim")
        assert small in shown and sum(offer.size for offer in shown) <= 500_000


async def test_old_guests_go_unless_they_have_a_game_or_are_here(tmp_path):
    async with open_hall(tmp_path) as hall:
        idle, here, *players = guests = [await hall.accounts.new_guest() for _ in range(4)]
        tokens = [hall.accounts.issue_token(guest) for guest in guests]
        hall.tables.open(Setup(parse_game("8").start(), tuple(p.name for p in players), (UNTIMED,) * 2, (0, 1)), False)
        await let_idle_guests_go(hall.store, time.time(), set)
        assert await hall.accounts.find(idle.name)
        await let_idle_guests_go(hall.store, time.time() + KEEP_SECONDS + 1, lambda: {here.name})
        assert [await hall.accounts.find(guest.name) for guest in guests] == [None, here, *players]
        assert [bool(await hall.accounts.tokens.holder(token)) for token in tokens] == [False, True, True, True]


async def test_a_tournament_keeps_to_its_organisers_rate_and_ends_with_a_ban(tmp_path):
    async with open_hall(tmp_path, limits=Limits(["tournament-games=2"])) as hall:
        await hall.accounts.add([("boss", "x")])
        organiser = Organiser(hall.tournaments, Account("boss"))
        tournament = organiser.create(Plan("round-robin", parse_game("4"), parse_clock("0.001s"), rounds=10, rest=0))
        for name in ("builtin:random", "builtin:basic"):
            organiser.invite(tournament, Account(name))
        organiser.control(tournament, "start")
        async with asyncio.timeout(20):
            while tournament.round < 3 or tournament.undecided():
                await asyncio.sleep(0.01)
        await asyncio.sleep(0.3)
        assert (tournament.round, tournament.state) == (3, "running")
        await Administrator(hall.club, None).mark("ban", "boss")
        assert tournament.state == "finished"
