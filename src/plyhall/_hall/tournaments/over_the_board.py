"""What the organiser does besides, when the games are played on real boards."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial

from plyhall._errors import quoted
from plyhall._hall.errors import HallError
from plyhall._hall.names import key_of
from plyhall._hall.tournaments import storage
from plyhall._hall.tournaments.director import Director
from plyhall._hall.tournaments.model import (
    AT_THE_BOARD,
    MAX_ENTRANTS,
    POINTS,
    Pairing,
    Tournament,
    as_word,
    written,
)
from plyhall._hall.tournaments.organiser import Organiser
from plyhall._hall.tournaments.transcripts import Transcript

MAX_NAME = 60
_NUMBERING = re.compile(r"^(?:[0-9]{1,3}[.)]?|[-*•])\s+")
_COUNT = re.compile(r"([0-9]{1,4}) ?[-–—:] ?([0-9]{1,4})")


def _checked(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if len(name) > MAX_NAME or not name.isprintable() or not any(map(str.isalnum, name)):
        raise HallError(
            "bad-name", "{name} is not a name of up to {limit} characters", name=quoted(name), limit=MAX_NAME
        )
    return AT_THE_BOARD + name


def names_in(text: str) -> list[str]:
    """One on each line, as they are typed or pasted from a list, less its numbering."""
    return [_NUMBERING.sub("", line.strip()) for line in text.removeprefix("\ufeff").splitlines() if line.strip()]


def _key(name: str) -> str:
    return key_of(as_word(name))


def _known(tournament: Tournament, name: str) -> str | None:
    key = _key(name)
    return next((each for each in tournament.entrants if _key(each) == key), None)


def _entrant(tournament: Tournament, text: str) -> str:
    if name := _known(tournament, _checked(text)):
        return name
    raise HallError("no-such-player", "{name} is not in this tournament", name=quoted(text))


def _word_for(margin: float) -> str:
    return "1-0" if margin > 0 else "0-1" if margin < 0 else "draw"


def _place(pairing: Pairing) -> str:
    return f"#{pairing.number} {written(pairing.first)} – {written(pairing.second or '')}"


class OverTheBoard(Organiser):
    def _director(self, tournament: Tournament, even_if_over: bool = False) -> Director:
        director = super()._director(tournament, even_if_over)
        if not tournament.plan.otb:
            raise HallError("not-allowed", "that is only for a tournament over the board")
        return director

    def enter(self, tournament: Tournament, texts: Sequence[str]) -> None:
        """All of them or none. One who has withdrawn comes back."""
        self._director(tournament)
        self._hall.accounts.check_may_speak(self._name)
        most, known = MAX_ENTRANTS[tournament.plan.format], {_key(name): name for name in tournament.entrants}
        names: dict[str, str] = {}
        for name in map(_checked, texts):
            if (key := _key(name)) in names or tournament.has(known.get(key, "")):
                raise HallError(
                    "name-taken", "{name} is there already: tell namesakes apart", name=quoted(written(name))
                )
            names[key] = known.get(key, name)
        if len({*names.values(), *(each.name for each in tournament.players)}) > most:
            raise HallError("full", "this tournament is full: the limit is {most} players", most=most)
        self._service.enter_all(tournament, list(names.values()))
        self._note(tournament, "enter", detail=", ".join(map(written, names.values())))

    def withdraw(self, tournament: Tournament, text: str) -> None:
        """From the next round on."""
        self._director(tournament)
        self._service.set_status(tournament, name := _entrant(tournament, text), "withdrawn")
        self._note(tournament, "withdraw", detail=written(name))

    def respell(self, tournament: Tournament, old: str, new: str) -> None:
        director = self._director(tournament, even_if_over=True)
        self._hall.accounts.check_may_speak(self._name)
        old, new = _entrant(tournament, old), _checked(new)
        if _known(tournament, new) not in (None, old):
            raise HallError("name-taken", "{name} is there already: tell namesakes apart", name=quoted(written(new)))
        director.rename(old, new)
        self._hall.store.write(partial(storage.rename, old=old, new=new, only=tournament.id))
        director.commit()
        self._note(tournament, "respell", detail=written(new))

    def enter_result(self, tournament: Tournament, number: int, text: str) -> None:
        """Both counts, the first player's first, or a result as for `correct`."""
        count = _COUNT.fullmatch(text.strip())
        if not count or text.strip() in POINTS or not tournament.plan.is_counted:
            self.correct(tournament, number, text.strip())
            return
        director, pairing = self._pairing(tournament, number)
        margin = tournament.plan.game.margin_of_count(int(count[1]), int(count[2]))
        director.correct(pairing, _word_for(margin), float(margin))
        self._note(tournament, "result", detail=f"{_place(pairing)} {count[0]}")

    def pair(self, tournament: Tournament, round: int, first: str, second: str | None) -> None:
        """Seat these two together, or give one a bye. Those whom that leaves alone play each other, or get a bye."""
        director = self._director(tournament)
        names = [_entrant(tournament, text) for text in filter(None, (first, second))]
        if not (0 < round <= tournament.round and len(set(names)) == len(names) > 0):
            raise HallError("syntax", "name two players, and a round that has been paired")
        if absent := [name for name in names if not tournament.entrants[name].number]:
            raise HallError("no-such-player", "{name} is not in this tournament", name=quoted(written(absent[0])))
        old = [each for each in tournament.of_round(round) if each.first in names or each.second in names]
        if any(each.second and each.result for each in old):
            raise HallError("not-now", "one of them has a result in this round: take it away first")
        left = [name for each in old for name in (each.first, each.second) if name and name not in names]
        left = [name for name in left if tournament.has(name)]
        byes = [each for each in tournament.of_round(round) if not each.second and each not in old]
        if len(left) == 1 and byes:
            old.append(byes[0])
            left.append(byes[0].first)
        seats = [pair for pair in (names, left) if pair]
        changed = []
        for index, pair in enumerate(seats):
            number = old[index].number if index < len(old) else director.add_pairing("", None).number
            opponent = pair[1] if pair[1:] else None
            changed.append(Pairing(number, round, pair[0], opponent, result=None if opponent else "bye"))
            tournament.pairings[number] = changed[-1]
        for each in old[len(seats) :]:
            del tournament.pairings[each.number]
            storage.drop_pairing(self._hall.store, tournament, each.number)
        director.commit(pairings=changed)
        self._note(tournament, "pair", detail=", ".join(map(_place, changed)))

    def attach(self, tournament: Tournament, number: int, transcript: Transcript | None) -> None:
        """A game's moves, which must fit its result or else give it one. None takes them away."""
        director, pairing = self._pairing(tournament, number)
        if transcript:
            result, margin = transcript.result_for(tournament, pairing)
            if (result, margin) != (pairing.result, pairing.margin):
                director.correct(pairing, result, margin)
        pairing.transcript = transcript.text if transcript else None
        director.commit(pairings=[pairing])
        self._note(tournament, "transcript", detail=_place(pairing))
