"""Writing and reading back keeps every game, and says what else it does not keep."""

from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sgfmill import sgf, sgf_grammar

import plyhall
from plyhall._games.kropki import Rules
from plyhall._notation import parse_move
from plyhall._records.model import RecordedMove, all_moves
from plyhall._referee import parse_clock
from plyhall._rules import Outcome
from support.records import GGF, KROPKI_SGF, OBF, WITH_PASS, one, random_record, read

AWKWARD = [
    "]",
    "\\",
    "<b>&",
    '"',
    "a]b\\",
    "'",
    "(;GM[40]",
    "(;GM[",
    '"] [Black "x',
    "{}",
    "%41",
    "/#&",
    "Game: 8",
    "Ёж ż",
]
letters = st.characters(exclude_categories=("Cs", "Cc", "Cf", "Z"))
words = st.one_of(st.sampled_from(AWKWARD), st.text(letters, min_size=1, max_size=8))
texts = st.lists(words, min_size=1, max_size=3).map(" ".join).filter(lambda text: text not in ("?", "-"))
seeds = st.integers(0, 2**32)
othello = st.sampled_from(["4", "6a", "8", "8b", "s8r18", "8r19", "10", "88", "88r21", "12r10"])
rules = st.builds(Rules, *[st.booleans()] * 9, st.sampled_from([0, 3]))
kropki = st.builds(
    "kropki:{}:{}:{}".format,
    st.sampled_from(["5", "7x6", "28x4"]),
    rules,
    st.sampled_from(["empty", "single", "cross:komi=-1.5", "double-cross"]),
)


def written(record, format):
    lost = []
    return plyhall.write_records([record], format, on_loss=lost.append), lost


def described(record, names, note):
    return replace(
        record,
        players=tuple(names[: len(record.game.seats)]),
        ratings=("1720.5", "") + ("",) * (len(record.game.seats) - 2),
        date=datetime(2001, 2, 3, 4, 5, 6),
        clocks=(parse_clock("5:00//1:00"),) * len(record.game.seats),
        info={"Event": note, "Site": "here"},
        comment=note,
    )


@settings(max_examples=80)
@given(st.one_of(othello, kropki), seeds, st.lists(texts, min_size=3, max_size=3))
def test_sgf_keeps_everything_and_sgfmill_reads_it(name, seed, notes):
    record = described(random_record(name, seed, notes, 60), notes, notes[2])
    text, lost = written(record, "sgf")
    copy = one(text)
    assert not lost
    assert copy.start.diagram().pieces == record.start.diagram().pieces
    assert replace(copy, start=record.start) == record
    assert plyhall.check_record(copy).status == "ok"
    (tree,) = sgf_grammar.parse_sgf_collection(text.encode())
    assert sgf_grammar.text_value(tree.sequence[0]["PB"][0]).decode() == notes[0]
    if "x" not in name:  # sgfmill's game class takes only square boards
        assert sgf.Sgf_game.from_bytes(text.encode()).get_player_name("w") == notes[1]


@settings(max_examples=80)
@given(
    st.one_of(othello, kropki, st.just("free:3x3:players=3")),
    seeds,
    st.lists(st.one_of(texts, st.text(min_size=1)), min_size=3, max_size=3),
)
def test_the_notation_keeps_everything(name, seed, notes):
    record = described(random_record(name, seed, notes, 40), notes, notes[2])
    record.moves = [each._replace(spent=7 * n) for n, each in enumerate(record.moves)]
    text, lost = written(record, "notation")
    assert (one(text), lost) == (record, [])


@settings(max_examples=60)
@given(othello, seeds, st.lists(texts, min_size=3, max_size=3))
def test_pgn_keeps_everything_but_a_comments_closing_brace(name, seed, notes):
    plain = [note.replace("}", "") or "x" for note in notes]
    plain = [" ".join(note.split()) or "x" for note in plain]
    record = replace(described(random_record(name, seed, plain, 70), notes, notes[2]), comment=plain[0])
    text, lost = written(record, "pgn")
    assert (one(text), lost) == (record, [])
    text, lost = written(replace(record, comment="a} f5 {b"), "pgn")
    assert (one(text).moves, lost) == (record.moves, ["the comments"])


@settings(max_examples=60)
@given(othello, seeds, st.lists(texts, min_size=2, max_size=2))
def test_ggf_keeps_the_game_and_reports_a_changed_name(name, seed, names):
    record = replace(random_record(name, seed), players=tuple(names), date=datetime(2001, 2, 3, 4, 5, 6, tzinfo=UTC))
    record.moves = [each._replace(spent=10 * n + 10) for n, each in enumerate(record.moves)]
    text, lost = written(record, "ggf")
    copy = one(text)
    assert replace(copy, players=record.players) == record
    assert (copy.players == record.players) == (not set("[]") & set("".join(names))) == (not lost)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(["8", "8", "s8r20"]), seeds, st.integers(8, 70)), min_size=1, max_size=5))
def test_transcripts_keep_the_moves_of_every_game(games):
    records = [random_record(name, seed, length=length) for name, seed, length in games]
    copies = read(plyhall.write_records(records, "transcript", on_loss=lambda _: None))
    for record, copy in zip(records, copies, strict=True):
        assert str(copy.start) == str(record.start)
        assert copy.moves == record.moves[: len(copy.moves)]
        assert not any(each.move.parts[0].steps for each in record.moves[len(copy.moves) :])


@pytest.mark.parametrize("format", ["sgf", "pgn", "notation"])
@pytest.mark.parametrize(
    "result",
    [
        Outcome(1, Decimal("-66.75"), "resigned"),
        Outcome(0, Decimal(2), "timeout"),
        Outcome(0, None, "resigned"),
        Outcome(1, Decimal(-3), "agreed"),
        Outcome(None, Decimal(0), "agreed"),
        Outcome(None, Decimal(0)),
        Outcome(None, None, "aborted"),
        None,
    ],
    ids=str,
)
def test_every_kind_of_result(format, result):
    record = replace(one("d3c3"), result=result, komi=Decimal("2.75"))
    assert one(written(record, format)[0]) == record


def test_what_a_format_cannot_hold_is_named():
    record = one(KROPKI_SGF)
    with pytest.raises(plyhall.RecordError, match="GGF holds only Othello"):
        written(record, "ggf")
    with pytest.raises(plyhall.RecordError, match="only the 8x8 board"):
        written(random_record("6", 0), "transcript")
    annotated = random_record("8a", 1, ["note"])
    assert any(each.variations for each in all_moves(annotated.moves))
    assert written(annotated, "ggf")[1] == ["the variations", "the comments"]
    with pytest.raises(plyhall.RecordError, match="cannot hold this game's rules"):
        written(annotated, "transcript")
    assert written(one(OBF), "sgf")[1] == ["the exact scores"]
    assert written(one(OBF), "transcript") == (OBF, [])
    assert written(one(GGF.replace("B[d3]", "B[d3/1.5/2]")), "pgn")[1] == [
        "the moves' messages (evaluations, bids)",
        "the moves' times",
    ]
    with pytest.warns(UserWarning, match="transcript cannot hold") as caught:
        plyhall.write_records([one(GGF)], "transcript")
    assert len(caught) == 2  # the names and the result


def test_a_format_without_seats_refuses_a_move_out_of_turn():
    with pytest.raises(plyhall.RecordError, match="cannot hold this game's moves"):
        written(one(GGF.replace("W[c3]", "B[c3]")), "transcript")


def test_passes_are_written_only_where_other_programs_want_them():
    record = one(WITH_PASS)
    assert written(record, "transcript")[0] == WITH_PASS + "\n"
    assert "W[c1]B[pass]W[e3]" in written(record, "ggf")[0]
    assert ";W[c1]\n;W[e3]" in written(record, "sgf")[0]


def test_a_players_message_cannot_pose_as_the_records_own():
    record = one("d3c3")
    record.moves[0] = RecordedMove(0, parse_move("D3'Seat+2''Note-x''said-y'"))
    assert one(written(record, "notation")[0]) == record


def test_synchro_boards_share_an_archive_line():
    first = replace(random_record("s8r20", 0, length=3), players=("ann", "bob"))
    boards = [first, replace(first, players=("bob", "ann"), moves=[]), first]
    notation = plyhall.write_records(boards, "notation")
    assert [line[0] for line in plyhall.write_records(read(notation), "ggf").splitlines()] == ["2", "1"]
