"""The referee of one match.

A command is checked, becomes an entry in `log`, and is applied; `replay` applies stored entries the same
way. Clocks never start by themselves: the host calls `start_clocks` once the players have been told, so
that its own delays are charged to nobody. `now` is monotonic time in milliseconds.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal

from plyhall._notation import PASS, Move, parse_move
from plyhall._numbers import plain
from plyhall._referee import events as ev
from plyhall._referee import scoring
from plyhall._referee.board import Board, Ply
from plyhall._referee.events import Event
from plyhall._referee.log import Entry, parse_entry
from plyhall._referee.objections import DISPUTED, Objection, Objections
from plyhall._referee.proposals import KINDS, Proposals, Refusal
from plyhall._referee.setup import Setup
from plyhall._rules import IllegalMove, Outcome, Position

MAX_BID = 1000
NO_SHOW = 20_000  # milliseconds
_RESPELT_WITHIN = 8  # plies; a slow game would have to judge an older position again
_PASS_FOR_ABSENT = PASS.with_messages("Out")


def bid_of(move: Move) -> Decimal:
    bid = move.number("Bid")
    if bid is not None:
        bid = bid.quantize(Decimal("0.01"), ROUND_HALF_UP)
    if bid is None or abs(bid) >= MAX_BID:
        raise IllegalMove("BidRequired", "the first move needs a bid under {limit}, as in F5'Bid+4'", limit=MAX_BID)
    return bid


class Match:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.game = setup.game
        self.log: list[str] = []
        self.bidding = self.game.bidding
        self.bids: dict[int, Ply] = {}  # sealed while `bidding`
        self.komi: Decimal | None = None  # set by the bids
        self.left: dict[int, str] = {}  # who is out of a game for three or more, and why
        self.result: ev.Result | None = None
        self.objections = Objections()
        self.is_paused = False  # by agreement; moves can still be made
        self.pause_ends: Decimal | None = None  # the host's time for `end_pause`, once someone has asked to go on
        self._proposals = Proposals()
        self.boards = self._lay_boards(setup.seating)

    @classmethod
    def replay(cls, setup: Setup, log: Iterable[str]) -> Match:
        """The match that wrote this log, with its clocks stopped."""
        match = cls(setup)
        for line in log:
            match._enter(parse_entry(line), 0)
        return match

    def _lay_boards(self, seating: tuple[int, ...]) -> list[Board]:
        seatings = [seating, seating[::-1]] if self.game.synchro else [seating]
        return [Board(n, self.setup.start, each, self.setup.clocks) for n, each in enumerate(seatings)]

    # What there is to see

    def catch_up(self, now: int) -> list[Event]:
        """The whole match so far, for `seen_by` to filter like any other events."""
        events: list[Event] = []
        for board in self.boards:
            komi = self.game.komi or self.komi
            events.append(ev.Started(board.number, self.setup.start, board.seating, komi, self.bidding))
            plies = board.plies[:-1] if board.veil else board.plies
            events += (ev.Moved(board.number, number, *ply) for number, ply in enumerate(plies))
            events.append(board.veil or board.shown(now))
            if board.veil:
                events += board.last_move(now, only=board.plies[-1].player)
            if board.overran_first is not None:
                events.append(ev.Overtime(board.number, board.overran_first))
            if board.outcome and not board.veil:
                events.append(ev.Ended(board.number, board.outcome, board.seating))
        if self.result:
            return [*events, ev.Finished(0, self.result, self.boards[0].seating)]
        events += (ev.Left(0, player, reason) for player, reason in self.left.items())
        events += (ev.Proposed(0, player, *proposal) for player, proposal in self._proposals.standing.items())
        events += [ev.Paused(0, True)] * self.is_paused
        for each in self.objections.at(len(self.boards[0].plies))[-1:]:
            events.append(ev.Objected(0, each.ply, each.player, each.move.with_messages(*each.why)))
        events += (ev.Held(0, only=player) for player in self.bids if self.bidding)
        return events + self._turns(now)

    def due(self) -> list[tuple[Board, int]]:
        """Each board on which a move is awaited, with the player who owes it."""
        if self.bidding and not self.result:
            return [(self.boards[0], player) for player in (0, 1) if player not in self.bids]
        due = []
        for board in self.boards:
            if board.in_play:
                due.append((board, board.mover))
        return due

    def movers(self) -> set[int]:
        """The players who have moved or bid, even if that was undone."""
        movers: set[int] = set()
        for entry in map(parse_entry, self.log):
            if entry.verb in ("move", "bid"):
                movers.add(entry.player)
                if len(movers) == len(self.setup.players):
                    break
        return movers

    def plies_since_choice(self, player: int) -> int:
        """How many to undo, to be back before this player's last move other than a pass; 0 if there is none."""
        plies = enumerate(reversed(self.boards[0].plies), 1)
        return next((count for count, ply in plies if ply.player == player and ply.move.spaces), 0)

    def proposed(self, kind: str) -> Decimal | None:
        """The value of a standing proposal."""
        return self._proposals.value_of(kind)

    def has_proposal(self, kind: str) -> bool:
        return any(made == kind for made, _ in self._proposals.standing.values())

    def is_stood_up(self, player: int, now: int) -> bool:
        """Whether the only opponent has never moved, and has kept this player waiting."""
        if len(self.setup.players) != 2 or 1 - player in self.movers():
            return False
        return any(mover != player and board.timers[mover].spent(now) >= NO_SHOW for board, mover in self.due())

    def _turns(self, now: int) -> list[Event]:
        return [board.turn(player, now, self.bidding) for board, player in self.due()]

    # Time

    def start_clocks(self, now: int) -> int | None:
        """Run the clock of whoever must move. Returns when `check_flags` should next be called."""
        if self.is_paused:
            return None
        if not (self.bidding or self.game.synchro):
            board = self.boards[0]
            return None if board.outcome else board.timers[board.mover].start(now)
        earliest = None
        for board, player in self.due():
            deadline = board.timers[player].start(now)
            if earliest is None or deadline < earliest:
                earliest = deadline
        return earliest

    def pause(self, now: int) -> None:
        """Stop the clocks, and log the time used so far."""
        for board, player in self.due():
            if board.timers[player].running:
                self._enter(Entry("pause", board.number, player, board.timers[player].spent(now)), now)

    def check_flags(self, now: int) -> list[Event]:
        """End every board whose player has run out of time."""
        fallen = [
            Entry("flag", board.number, player, spent)
            for board, player in self.due()
            if (spent := board.timers[player].spent(now)) > board.timers[player].allowance
        ]
        if self.bidding and len(fallen) == 2:
            return self.abort(now)
        return [event for entry in fallen for event in self._enter(entry, now)]

    # Commands

    def move(self, player: int, number: int, ply: int, move: Move, now: int, spent: int | None = None) -> list[Event]:
        """Play a move or take a bid. `spent` replaces the measured time. Raises IllegalMove."""
        news = self.take_move(player, number, ply, move, now, spent)
        return news.events() if isinstance(news, ev.Played) else news

    def take_move(
        self, player: int, number: int, ply: int, move: Move, now: int, spent: int | None = None
    ) -> ev.Played | list[Event]:
        """`move`, for a host that can tell of a usual move without its events."""
        board = self.boards[number]
        is_due = (board, player) in self.due() if self.bidding else board.in_play and board.mover == player
        if move.messages and is_due and not self.game.has_rules and move.is_refused and 0 <= len(board.plies) - ply < 2:
            self.objections.check(board, player, move)
            echoed = board.plies[-1].move.messages if move.parts else ()
            why = Move((), tuple(each for each in move.messages if each not in echoed))
            return self._enter(Entry("object", 0, player, text=str(why)), now)
        if not is_due or ply != len(board.plies):
            return self._repeat(player, board, ply, move)
        if spent is None:
            spent = board.timers[player].spent(now)
        if move.messages and move.parts and move.is_refused:
            raise IllegalMove("Move", "a move that is marked as illegal is not made")
        after = board.position.play(move)
        move = board.position.canonical(move)
        if self.objections:
            move = self.objections.marked(move, ply, after)
        if self.bidding:
            bid_of(move)
            return self._enter(Entry("bid", 0, player, spent, str(move)), now)
        # The hot path: not through `_enter`, which would play the move a second time.
        self.log.append(f"move {number} {player} {spent} {move}")
        if self.game.synchro or self.left or spent > board.timers[player].left or after.outcome:
            return self._moved(board, Ply(player, move, spent), after, now)
        self._proposals.standing.clear()
        board.put(Ply(player, move, spent), after)
        board.timers[player].charge(spent)
        return ev.Played(number, ply, player, move, spent, after, board.seating, board.readings(now), board.mover)

    def _repeat(self, player: int, board: Board, ply: int, move: Move) -> list[Event]:
        """Answer a move that is not due. The answer must not depend on anything hidden from the player."""
        if 0 <= ply < len(board.plies) and board.plies[ply].player == player:
            made = board.plies[ply].move
            if move != made and len(board.plies) - ply <= _RESPELT_WITHIN and board.remembers(ply):
                with suppress(IllegalMove):  # it may be a short form of the move that was made
                    move = board.position_after(ply, self.setup.start).canonical(move)
            if made in (move, move.with_messages(DISPUTED)):
                return [ev.Moved(board.number, ply, *board.plies[ply], only=player)]
        if (board.number, ply) == (0, 0) and player in self.bids and self.bids[player].move == move:
            return [ev.Held(0, only=player)]
        if board.outcome and not board.veil:
            raise IllegalMove("GameOver", "the game is over")
        raise IllegalMove("NotYourTurn", "that move is not yours to make now")

    def forfeit(self, player: int, now: int, reason: str = "resigned") -> list[Event]:
        """The player loses the match: in synchro both boards, even one that is played out."""
        self._check_playing(player)
        return self._enter(Entry("forfeit", 0, player, text=reason), now)

    def abort(self, now: int, absent: Collection[int] = ()) -> list[Event]:
        """End the match without a result, and without asking the players. The log names any who did not come."""
        self._check_playing(None)
        return self._enter(Entry("abort", 0, 0, text=" ".join(map(str, sorted(absent)))), now)

    def end_pause(self) -> list[Event]:
        """Without asking the players."""
        return self._enter(Entry("go-on", 0, 0), 0)

    def adjudicate(self, number: int, outcome: Outcome, now: int) -> list[Event]:
        """End a board that is in play with the host's own ruling, which includes any komi."""
        self._check_playing(None)
        text = " ".join("-" if each is None else str(each) for each in outcome)
        return self._enter(Entry("ruling", number, 0, text=text), now)

    def end_if_too_long(self, events: list[Event], most_plies: int, now: int) -> list[Event]:
        """A move's events, and a draw after them if a board has had that many moves."""
        if all(len(board.plies) < most_plies for board in self.boards):
            return events
        told = [event for event in events if not isinstance(event, ev.Turn)]
        return told + self._enter(Entry("draw", 0, 0, text="length"), now)

    def propose(self, player: int, kind: str, value: Decimal | None, now: int) -> list[Event]:
        """Propose one of `KINDS`, or agree to it. `value` is a score, how many plies to undo, or `pause_ends`."""
        self._check_playing(player)
        board = self.boards[0]
        if kind not in KINDS:
            raise Refusal("a proposal is one of {choices}", choices=", ".join(KINDS))
        if self.bidding and kind != "abort":
            raise Refusal("there is no {kind} before the bids are in", kind=kind)
        if self.game.synchro and kind in ("score", "count", "undo"):
            raise Refusal("there is no {kind} in synchro games", kind=kind)
        if kind == ("pause" if self.is_paused else "unpause"):
            raise Refusal("the game is paused already") if self.is_paused else Refusal("the game is not paused")
        if kind == "score":
            self._check_score(value)
        elif kind == "undo":
            value = (self._proposals.value_of(kind) or Decimal(1)) if value is None else value
            # The move that carried the winning bid cannot be undone.
            is_there = not value % 1 and 1 <= value <= len(board.plies) - self.game.bidding
            if not is_there or not board.remembers(len(board.plies) - int(value)) or self.left:
                raise Refusal("there is not that much to undo")
        elif kind == "count":
            if not (counted := board.position.count()):
                raise Refusal("this game cannot be counted before its end")
            value = counted.margin
        else:
            value = (self.pause_ends or value) if kind == "unpause" else None
        text = kind + ("" if value is None else f" {plain(value)}")
        events = self._enter(Entry("propose", 0, player, text=text), now)
        if self.is_paused:
            self.pause(now)
        return events

    def reject(self, player: int, now: int) -> list[Event]:
        """Turn down the others' proposals, or take back one's own."""
        self._check_playing(player)
        if not self._proposals.standing:
            raise Refusal("nothing is proposed")
        return self._enter(Entry("reject", 0, player), now)

    def _check_playing(self, player: int | None) -> None:
        if self.result or player in self.left:
            raise Refusal("the game is over")

    def _check_score(self, value: Decimal | None) -> None:
        limit = self.game.stake or 10_000
        if len(self.game.seats) > 2:
            raise Refusal("a score can be agreed only between two players")
        if value is None or abs(value) > limit or value != round(value, 2):
            raise Refusal(
                "a score is your own margin, from -{limit} to {limit}, with at most two decimals", limit=limit
            )

    # Applying entries

    def _enter(self, entry: Entry, now: int) -> list[Event]:
        self.log.append(str(entry))
        board, player = self.boards[entry.board], entry.player
        match entry.verb:
            case "move":
                move = parse_move(entry.text)
                return self._moved(board, Ply(player, move, entry.spent), board.position.play(move), now)
            case "bid":
                return self._bid(Ply(player, parse_move(entry.text), entry.spent), now)
            case "pause":
                board.timers[player].pause(entry.spent)
                return []
            case "flag":
                board.timers[player].pause(entry.spent)
                return self._lose(player, self.boards if self.bidding else [board], "timeout", now)
            case "forfeit":
                return self._lose(player, self.boards, entry.text, now)
            case "propose":
                kind, _, value = entry.text.partition(" ")
                return self._proposed(player, kind, Decimal(value) if value else None, now)
            case "reject":
                self._proposals.standing.clear()
                return [ev.Rejected(0, player)]
            case "object":
                last, count = board.plies[-1], len(board.plies) - 1
                why = parse_move(entry.text).messages
                self.objections.append(Objection(count, player, last.player, last.move, why, board.position))
                self._proposals.standing.clear()
                return self._take_back(count, now)
            case "go-on":
                self.is_paused, self.pause_ends = False, None
                self._proposals.drop("unpause")
                return [ev.Paused(0, False)]
            case "ruling":
                winner, margin, reason = entry.text.split()
                ruling = Outcome(
                    None if winner == "-" else int(winner), None if margin == "-" else Decimal(margin), reason
                )
                return self._end({board: ruling}, now)
            case "draw":
                return self._end(dict.fromkeys(self.boards, scoring.drawn(self.game, entry.text)), now)
            case "abort":
                return self._end(dict.fromkeys(self.boards, scoring.ABORTED), now)
        raise Refusal("unknown entry in the log: {entry}", entry=entry)

    def _advance(self, board: Board, ply: Ply, after: Position) -> bool:
        """Put a move on the board and the clock. False if it came too late, though it still stands."""
        before = board.position
        board.put(ply, after)
        in_time = board.charge(ply.player, ply.spent)
        if in_time and (outcome := after.outcome):
            overran = None if board.overran_first is None else board.seating.index(board.overran_first)
            board.outcome = scoring.played_out(self.game, outcome, self.komi, overran)
            if overran is not None and self._cannot_win_on_time(after, 1 - overran):
                board.outcome = scoring.drawn(self.game, "timeout")
        elif not in_time and len(self._playing()) == 2:
            board.outcome = self._loss(board, ply.player, "timeout", before)
        return in_time

    def _moved(self, board: Board, ply: Ply, after: Position, now: int) -> list[Event]:
        self._proposals.standing.clear()
        overran_before = board.overran_first
        veil = board.shown(now) if self.game.synchro and self.boards[1 - board.number].in_play else None
        in_time = self._advance(board, ply, after)
        board.veil = veil
        events = board.last_move(now, only=ply.player if veil else None)
        if board.overran_first != overran_before:
            events.append(ev.Overtime(board.number, ply.player))
        if veil:
            return events
        if not in_time and not board.outcome:
            return events + self._lose(ply.player, [board], "timeout", now)
        if board.outcome:
            return events + self._end({board: board.outcome}, now)
        if self.game.synchro:
            events = self._unveil(now) + events if board.number else events + self._unveil(now)
        return events + self._go_on(now)

    def _go_on(self, now: int) -> list[Event]:
        board = self.boards[0]
        if self.left and board.mover in self.left:
            board.timers[board.mover].pause()
            board.put(Ply(board.mover, _PASS_FOR_ABSENT, 0), board.position.play(PASS))
            return board.last_move(now) + self._go_on(now)
        return self._turns(now)

    def _unveil(self, now: int) -> list[Event]:
        events: list[Event] = []
        for board in self.boards:
            if board.veil:
                board.veil = None
                events += board.last_move(now, but=board.plies[-1].player)
                if board.outcome:
                    events.append(ev.Ended(board.number, board.outcome, board.seating))
        return events

    def _bid(self, bid: Ply, now: int) -> list[Event]:
        self._proposals.standing.clear()
        timer = self.boards[0].timers[bid.player]
        timer.pause(bid.spent)
        if bid.spent > timer.allowance:
            return self._lose(bid.player, self.boards, "timeout", now)
        self.bids[bid.player] = bid
        if len(self.bids) < 2:
            return [ev.Held(0, only=bid.player)]
        values = {player: bid_of(each.move) for player, each in self.bids.items()}
        high = max(values, key=lambda player: (values[player], player == self.setup.wins_tie))
        white_starts = self.setup.start.to_move == 1
        self.komi = (values[0] + values[1]) / (-2 if white_starts else 2)
        self.bidding = False
        self.boards = self._lay_boards((1 - high, high) if white_starts else (high, 1 - high))
        for board in self.boards:
            self._charge_lower_bid(board)
            bid = self.bids[board.mover]
            self._advance(board, bid, board.position.play(bid.move))
        if all(board.outcome for board in self.boards):
            self.result = scoring.match_result(self.boards)
        return self.catch_up(now)

    def _charge_lower_bid(self, board: Board) -> None:
        """On a fresh board. The lower bidder's move is dropped, but their thinking time is not."""
        if self.bids and not self.game.synchro:
            dropped = self.bids[1 - board.mover]
            board.charge(dropped.player, dropped.spent)

    def _playing(self) -> list[int]:
        return [player for player in self.boards[0].seating if player not in self.left]

    def _cannot_win_on_time(self, position: Position, seat: int) -> bool:
        return not (position.can_win(seat) or self.setup.flag_always_loses)

    def _loss(self, board: Board, player: int, reason: str, position: Position) -> Outcome:
        (winner,) = (board.seating.index(each) for each in self._playing() if each != player)
        if reason == "timeout" and self._cannot_win_on_time(position, winner):
            return scoring.drawn(self.game, reason)
        return scoring.forfeited(self.game, winner, self.komi, reason)

    def _lose(self, player: int, boards: list[Board], reason: str, now: int) -> list[Event]:
        if len(self._playing()) == 2:
            return self._end({board: self._loss(board, player, reason, board.position) for board in boards}, now)
        self.left[player] = reason
        self._proposals.standing.clear()
        return [ev.Left(0, player, reason), *(self._go_on(now) if self.boards[0].mover == player else ())]

    def _end(self, outcomes: dict[Board, Outcome], now: int) -> list[Event]:
        was_waiting = any(board.veil for board in self.boards)
        changed = [board for board in outcomes if not board.veil]
        for board, outcome in outcomes.items():
            board.outcome = outcome
            for timer in board.timers:
                timer.pause(timer.spent(now))
        events = self._unveil(now) + [ev.Ended(board.number, outcomes[board], board.seating) for board in changed]
        # Board 0 is always told first.
        events.sort(key=lambda event: event.board)
        if all(board.outcome for board in self.boards):
            self.result = scoring.match_result(self.boards)
            return [*events, ev.Finished(0, self.result, self.boards[0].seating)]
        return events + self._turns(now) if was_waiting else events

    def _take_back(self, count: int, now: int) -> list[Event]:
        """Leave only so many plies on the board."""
        board = self.boards[0]
        self.boards = self._lay_boards(board.seating)
        self._charge_lower_bid(self.boards[0])
        self.boards[0].take_from(board, count)
        return self.catch_up(now)

    def _proposed(self, player: int, kind: str, value: Decimal | None, now: int) -> list[Event]:
        board = self.boards[0]
        events: list[Event] = [ev.Proposed(0, player, kind, value)]
        values = self._proposals.add(player, kind, value, self._playing())
        if kind == "unpause":
            self.pause_ends = value
        if values is None:
            return events
        if kind in ("pause", "unpause"):
            self.is_paused, self.pause_ends = kind == "pause", None
            return [*events, ev.Paused(0, self.is_paused)]
        if kind == "undo":
            count = len(board.plies) - int(values[0])
            self.objections = Objections(each for each in self.objections if each.ply < count)
            return events + self._take_back(count, now)
        if kind == "abort":
            outcome = scoring.ABORTED
        elif kind == "score":
            outcome = Outcome.by_margin((values[0] - values[1]) / 2 - (self.komi or self.game.komi), "agreed")
        elif kind == "count":
            outcome = Outcome.by_margin(values[0], "agreed")
        else:
            outcome = scoring.drawn(self.game, "agreed")
        return events + self._end(dict.fromkeys(self.boards, outcome), now)
