"""axe-core on every kind of page, and on those with most colours also narrow and dark."""

import pytest

from support import needs
from support.browser import PHONE
from support.command import plyhall
from support.server import fields
from support.tournaments import create, next_round

AXE = needs.ROOT / "node_modules" / "axe-core" / "axe.min.js"
RUN = """axe.run({resultTypes: ["violations"]}).then(({violations}) => violations
    .filter(each => ["serious", "critical"].includes(each.impact))
    .flatMap(each => each.nodes.map(node => `${each.id}: ${node.target}`)))"""
PAGES = """
/ /?challenge=builtin:basic /games /messages /messages/{rival} /settings /account /login /register /archive /view
/players/{rival} /players/{rival}/ratings /ratings /tournaments /tournaments/new /tournaments/1 /matches/1 /matches/2
/challenges/{link} /workshop /workshop/new /workshop/{variant} /api/docs /analysis /puzzles /report?match=1 /admin
/admin/games /admin/log /nowhere
"""


@pytest.fixture(scope="module")
def club(server, browser):
    me, rival = server.enter(), server.enter()
    assert plyhall("admin", "grant", me.name, "--data", server.folder).returncode == 0
    rival.send(f"accept {me.ask(f'ask 8b rated=1 to={rival.name}', 'offer').split()[1]}")
    me.expect("start")
    me.ask("move 1.0 0 f5", "moved")
    rival.ask("move 1.0 1 d6", "moved 1.0 1")
    rival.ask("resign 1", "result")
    next_round(me, create(me, "swiss 8 clock=3d/move", (me, rival)))
    for line in ("say 2 hello", f"tell {me.name} hello", f"ask 6 to={me.name}", "draw 2"):
        rival.send(line)
    rival.drain()
    link = fields(rival.ask("ask 10 link=1", "offer"))["link"]
    return me, {"rival": rival.name, "link": link}


@pytest.mark.parametrize(
    ("look", "pages"),
    [({}, PAGES), ({"color_scheme": "dark", **PHONE}, "/ /matches/2 /tournaments/1 /workshop/new /nowhere")],
    ids=["wide and light", "narrow and dark"],
)
def test_axe_finds_nothing_serious(club, person, look, pages):
    if not AXE.exists():
        needs.missing("axe-core: npm install")
    (member, places), me, found = club, person(**look), {}
    me.context.add_cookies([{"name": "plyhall-session", "value": member.token, "url": me.address}])
    form = {"family": "free", "title": "Towers", "source": "size = 3x3\nstart = A1=T1T2\nhand 1 = T"}
    variant = me.context.request.post("/workshop/new", form=form).url.rpartition("/")[2]
    for path in pages.format(variant=variant, **places).split():
        assert me.page.goto(path).ok == (path != "/nowhere"), path
        me.page.wait_for_selector("#challenges .notice", state="attached")
        if path.startswith(("/matches/", "/workshop/", "/analysis")):
            me.page.wait_for_selector(".side")
        me.page.evaluate(AXE.read_text("utf-8"))
        if faults := me.page.evaluate(RUN):
            found[path] = faults
    assert "404" in me.problems.pop()
    assert not found, "\n".join(f"{path}: {fault}" for path, faults in found.items() for fault in faults[:5])
