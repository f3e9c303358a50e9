"""The example games, played to their end with the mouse."""

from random import Random

import pytest
from playwright.sync_api import expect

from plyhall import parse_game
from support.plugins import needs_examples


@pytest.fixture(autouse=True)
def examples():
    needs_examples()


def test_gomoku_between_two_people_and_its_replay(person):
    black, white = person().challenge(person(), family="gomoku")
    for ply, space in enumerate(["H8", "A1", "I8", "A2", "J8", "A3", "K8", "A4", "L8"]):
        (black, white)[ply % 2].play(space)
        white.has_piece(space)
    white.sees("wins", "#result")
    expect(white.page.locator("g[data-space=H8] .piece.black")).to_be_attached()
    white.page.reload()
    white.has_piece("L8")
    white.page.keyboard.press("ArrowLeft")
    expect(white.page.locator("g[data-space]")).to_have_count(8)


def test_the_computer_is_one_click_away(person):
    me = person()
    me.page.goto("/")
    me.page.locator("button.tile", has_text="Gomoku").click()
    me.arrives()
    for space in ("A1", "O1", "A15", "O15", "C1", "M1", "C15", "M15", "E1", "K1", "E15", "K15"):
        expect(me.page.locator(".surface.active, #result:not(:empty)")).to_be_visible()
        if me.result():
            break
        me.click(space)
        me.has_piece(space)
    me.sees("builtin:basic wins", "#result")


def short_game_of_draughts():
    """One that has a multiple jump and a king."""
    for seed in range(1000):
        rng, position, moves = Random(seed), parse_game("draughts").start(), []
        while not position.outcome:
            moves.append(rng.choice(position.legal_moves()))
            position = position.play(moves[-1])
        if len(moves) < 45 and any(len(move.path) > 2 for move in moves) and "B" in str(position):
            return moves, position
    raise AssertionError


def test_draughts_by_clicking_and_dragging(person):
    players = person().challenge(person(), family="draughts")
    moves, end = short_game_of_draughts()
    for ply, move in enumerate(moves):
        mover, spaces = players[ply % 2], str(move).split(":")
        if ply % 2 or len(spaces) > 2:
            mover.play(*spaces)
        else:
            mover.waits_for_turn()
            mover.page.mouse.move(*mover.point(spaces[0]))
            mover.page.mouse.down()
            mover.page.mouse.move(*mover.point(spaces[1]), steps=3)
            mover.page.mouse.up()
        expect(mover.page.locator("#moves button")).to_have_count(ply + 1)
    players[1].sees("wins", "#result")
    assert len(players[1].pieces()) == len(end.diagram().pieces)
    expect(players[1].page.locator(".surface .crown").first).to_be_attached()
