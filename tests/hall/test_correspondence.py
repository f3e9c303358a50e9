"""Slow games: messages, objections, pauses, vacations, kept offers and mail."""

import email
import email.policy
import re
import socket

import pytest
from aiosmtpd.controller import Controller

from plyhall._errors import PlyhallError
from plyhall._hall.smtp import Smtp
from plyhall._records.api import read_records
from support.server import fields
from support.site import DAY, HOUR, Time, open_site, play

TOWERS = "size = 3x3\npiece T = rook, steps once\nstart = A1=T1 C3=T2\nrule = Whoever climbs on the other wins.\n"


@pytest.fixture
async def site(tmp_path):
    async with open_site(tmp_path) as site:
        yield site


async def test_two_who_are_never_online_together_finish_a_game_of_a_saved_variant(tmp_path, db):
    time, tokens = Time(), {}

    async def visit(name, *lines):
        assert not {"Ann", "Bob"} & set(site.hall.presence.names())
        player = await site.enter(token=tokens[name])
        heard = [*player.heard, *await player.do(*lines)]
        player.leave()
        await site.wait(HOUR)
        return heard, player.web

    async with open_site(tmp_path, time, db) as site:
        for name in ("Ann", "Bob"):
            player = await site.enter(name)
            tokens[name] = player.token
            player.leave()
        _, ann = await visit("Ann")
        saved = await ann.post("/workshop/new", data={"family": "free", "title": "Towers", "source": TOWERS})
        key = saved.url.path.rpartition("/")[2]
        await visit("Ann", f"ask variant:{key} clock=3d/move to=Bob seat=1", "tell bob Try my game!")
        changed = {"family": "free", "title": "Towers", "source": TOWERS.replace("3x3", "4x4"), "key": key}
        assert "version 2" in (await ann.post("/workshop/new", data=changed)).text

        heard, _ = await visit("Bob", "accept 1", "say 1 Good luck")
        assert "told Ann Try my game!" in heard
        assert fields(next(line for line in heard if line.startswith("offer")))["variant"] == f"{key}.1"
        heard, _ = await visit("Ann", "move 1.0 0 A1:C1'a long stride'")
        assert "said 1 Bob Good luck" in heard
        heard, bob = await visit("Bob", "move 1.0 1 'Illegal-TooFar'")
        assert "told Ann Try my game!" not in heard
        await ann.post("/settings/vacation", data={"days": "10"})
        await site.wait(5 * DAY)

    async with open_site(tmp_path, time, db) as site:
        heard, bob = await visit("Bob", "say 1 Enjoy the seaside")
        assert "Ann is on vacation until 2027-01-25" in (await bob.get("/matches/1/details")).json()["held"][0]
        await site.wait(4 * DAY)
        heard, ann = await visit("Ann", "move 1.0 0 D9", "move 1.0 0 A1:B1")
        assert heard[heard.index("objected 1.0 0 Bob A1:C1'a long stride''Illegal-TooFar'") + 1].startswith(
            "turn 1.0 0"
        )
        assert {"said 1 Bob Enjoy the seaside", "refused 1.0 0 D9'Illegal-OffBoard'", "moved 1.0 0 A1:B1"} < set(heard)
        await visit("Bob", "move 1.0 1 C3:B3")
        await site.wait(2 * DAY)
        assert "Left this year: 20." in (await ann.get("/settings")).text
        await visit("Ann", "move 1.0 2 B1:B2")
        await visit("Bob", "move 1.0 3 B3:B2'mine'")
        heard, ann = await visit("Ann", "resign 1", "say 1 Well played")
        assert "result 1 players=Ann,Bob winner=Bob" in heard
        assert "said 1 Ann Well played" in (await visit("Bob"))[0]

        page = (await ann.get("/matches/1")).text
        assert f'href="/workshop/{key}.1"' in page and "Whoever climbs on the other wins." in page
        (record,) = read_records((await ann.get("/api/matches/1.txt")).content)
        assert record.game.name == "free:3x3" and str(list(record.positions())[-1]) == "B2=T2T1::1"
        assert "Bob objected to A1:C1'a long stride''Illegal-TooFar'" in record.comment
        assert "Bob: Good luck" in record.comment and record.moves[-1].comment == "Ann: Well played"


async def test_a_move_that_is_made_again_stands(site):
    ann, bob = await site.enter("Ann"), await site.enter("Bob")
    id = await site.start("free:8x8", ann, bob)
    assert "Illegal-Objection" in await ann.get("refused", f"move {id}.0 0 'Illegal-Early'")
    await play(id, [ann], "A7(Q)")
    await bob.get("objected", f"move {id}.0 0 (Q)A7'Illegal-Occupied")  # as the notation's own example has it
    for _ in range(2):
        assert await ann.get("moved", f"move {id}.0 0 A7(Q)") == f"moved {id}.0 0 A7(Q)'Disputed'"
    assert "Illegal-Objection" in await bob.get("refused", f"move {id}.0 1 'Illegal-Occupied'")
    await play(id, [bob], "B1", 1)
    for space in ("B2", "B3", "B4"):
        await ann.get("objected", f"move {id}.0 2 'Illegal-No'")
        await play(id, [bob], space, 1)
    await ann.get("refused", f"move {id}.0 2 'Illegal-No'")


async def test_a_pause_needs_both_and_ends_three_days_after_one_asks(tmp_path):
    time = Time()
    async with open_site(tmp_path, time) as site:
        ann, bob = await site.enter("Ann"), await site.enter("Bob")
        id = await site.start("8 clock=5m", ann, bob)
        assert "not paused" in await ann.get("error", f"unpause {id}")
        await ann.do(f"pause {id}")
        await site.wait(60)
        assert await bob.get("paused", f"pause {id}") == f"paused {id}.0 1"
        await site.wait(DAY)
        await bob.do(f"unpause {id}")
        await ann.do(f"reject {id}")
    async with open_site(tmp_path, time) as site:
        ann, bob = [await site.enter(token=each.token) for each in (ann, bob)]
        await site.wait(3 * DAY - 1)
        assert fields(await ann.get("turn", f"watch {id}"))["clocks"] == "240000,300000"
        await site.wait(1)
        assert await ann.get("paused") == f"paused {id}.0 0"
        await site.wait(241)
        assert fields(await ann.get("end"))["reason"] == "timeout"
        assert (await ann.details(id))["notes"] == ["Ann ran out of time."]


async def test_a_vacation_holds_only_slow_games_and_has_its_allowance(site):
    ann, bob = await site.enter("Ann"), await site.enter("Bob")
    slow, fast = [await site.start(f"8 clock={clock}", ann, bob) for clock in ("1d/move", "1h")]
    assert (await ann.web.post("/settings/vacation", data={"days": "31"})).status_code == 429
    await ann.web.post("/settings/vacation", data={"days": "30"})
    later = await site.start("6 clock=1d/move", ann, bob)
    await site.wait(4 * DAY)
    assert [line.split()[1] for line in await ann.do() if line.startswith("result")] == [fast]
    await ann.web.post("/settings/vacation", data={"end": "1"})
    assert site.hall.vacations.days_left("Ann") == 26
    await site.wait(DAY + 1)
    assert [line.split()[1] for line in await ann.do() if line.startswith("result")] == [slow, later]
    await site.wait(365 * DAY)
    assert site.hall.vacations.days_left("Ann") == 30


async def test_a_kept_offer_outlasts_its_asker_and_a_restart_for_a_while(tmp_path):
    time = Time()
    async with open_site(tmp_path, time) as site:
        ann, bob = await site.enter("Ann"), await site.enter("Bob")
        await ann.do("ask 8 keep=1", "ask 6 keep=1", "ask 4", "ask 10 clock=3d/move to=Bob keep=1")
        ann.leave()
        assert (await bob.get("error", "accept 1", "decline 4")).startswith("error away")
    async with open_site(tmp_path, time) as site:
        ann, bob = [await site.enter(token=each.token) for each in (ann, bob)]
        assert "declined 0 by=Bob" in ann.heard
        offers = {fields(line)["game"]: line.split()[1] for line in bob.heard if line.startswith("offer")}
        assert offers.keys() == {"othello:8", "othello:6"}
        await site.wait(HOUR)
        await bob.get("start", f"accept {offers['othello:8']}")
        ann.leave()
        await site.wait(119)
        assert await bob.do() == []
        await site.wait(2)
        assert await bob.do() == [f"withdrawn {offers['othello:6']}"]


async def test_messages_wait_within_a_limit_and_keep_to_those_who_may_hear_them(tmp_path):
    async with open_site(tmp_path, limits=["unread=2"]) as site:
        ann, bob, eve = [await site.enter(name) for name in ("Ann", "Bob", "Eve")]
        id = await site.start("8 rated=1", ann, bob)
        await eve.do(f"watch {id}", f"say {id} play f5")
        talk = [(await each.web.get(f"/matches/{id}/talk")).json() for each in (ann, eve)]
        assert talk == [[], [{"name": "Eve", "text": "play f5", "ply": 0}]]
        assert "play f5" not in (await ann.web.get(f"/api/matches/{id}.txt")).text
        bob.leave()
        await ann.web.post("/messages/bob", data={"text": "<b>one</b>"})
        assert [line.split()[:2] for line in await ann.do("tell Bob two", "tell Bob three")][-2:] == [
            ["ok", "tell"],
            ["error", "limit"],
        ]
        assert "&lt;b&gt;one" in (await bob.web.get("/messages/Ann")).text
        assert ">two<" in (await bob.web.get("/messages")).text
        assert ">two<" not in (await eve.web.get("/messages/Ann")).text
        assert (await site.enter(token=bob.token)).heard[-2:] == ["told Ann <b>one</b>", "told Ann two"]


async def test_my_games_come_in_the_order_of_their_urgency(site):
    ann, bob = await site.enter("Ann"), await site.enter("Bob")
    theirs = await site.start("8 clock=1h", bob, ann)
    slow, fast = [await site.start(f"8 clock={clock}", ann, bob) for clock in ("7d/move", "1d/move")]
    assert re.findall(r'href="/matches/(\d+)"', (await ann.web.get("/games")).text) == [fast, slow, theirs]


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append((envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"


@pytest.fixture
def post_office():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    controller = Controller(Inbox(), "127.0.0.1", port, ready_timeout=30)
    controller.start()
    yield controller.handler, Smtp(f"smtp://127.0.0.1:{port}", "hall@club.test", "https://club.test/")
    controller.stop()


async def test_mail_goes_once_for_a_turn_and_once_before_the_flag_to_a_confirmed_address(tmp_path, post_office):
    (inbox, smtp), time = post_office, Time()
    async with open_site(tmp_path, time) as site:
        site.hall.reminders.smtp = smtp
        ann, bob = await site.enter("Ann"), await site.enter("Bob")
        id = await site.start("8 clock=3d/move", ann, bob)
        ann.web.headers["accept-language"] = "pl"
        form = {"address": "ann@home.test\r\nBcc: eve@home.test", "turn": "on", "time": "on"}
        assert (await ann.web.post("/settings/mail", data=form)).status_code == 400
        await ann.web.post("/settings/mail", data=form | {"address": "ann@home.test"})
        link = re.search(r"https://club.test(/\S+)", inbox.pop()[1].get_content())[1]
        await site.browser().get(link)
        await site.wait(HOUR)
        assert inbox == []
        await site.browser().post(link)
        await site.wait(60)
        [(to, mail)] = inbox
        assert (to, mail["Subject"]) == (["ann@home.test"], "Plyhall: Twój ruch")
        assert f"Bob.\r\nhttps://club.test/matches/{id}" in mail.get_content()
    async with open_site(tmp_path, time) as site:
        site.hall.reminders.smtp = smtp
        ann, bob = [await site.enter(token=each.token) for each in (ann, bob)]
        for seconds in (2 * DAY, 6 * HOUR, HOUR):
            await site.wait(seconds)
        assert [mail["Subject"] for _, mail in inbox[1:]] == ["Plyhall: Kończy ci się czas"]
        await site.browser().post(link, data={"stop": "1"})
        await play(id, [ann, bob], "F5 D6")
        await site.wait(HOUR)
        assert len(inbox) == 2


@pytest.mark.parametrize(
    "settings",
    [
        ("mail.test", "a@b.test", "https://c.test"),
        ("smtp://mail.test:x", "a@b.test", "https://c.test"),
        ("smtp://mail.test", "", "https://c.test"),
        ("smtp://mail.test", "a@b.test", "c.test"),
    ],
)
def test_mail_settings_are_checked_at_the_start(settings):
    with pytest.raises(PlyhallError, match="--smtp"):
        Smtp(*settings)
