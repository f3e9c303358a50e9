"""The README and the manual, followed as a new user would."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest

from plyhall import _native, kit
from plyhall._gateways.line.server import VOCABULARY
from support import needs
from support.command import plyhall
from support.plugins import needs_examples

PAGES = [needs.ROOT / "README.md", *sorted((needs.ROOT / "docs").glob("*.md"))]
GAME = "(;GM[Othello]TY[4]RE[?]BO[4 ---- -O*- -*O- ---- *]B[b1]W[a1]B[a2];)"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("plyhall ")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_names_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text("utf-8")] == []


@pytest.mark.parametrize("arguments", commands(PAGES[0]), ids=lambda arguments: arguments[0])
def test_the_readmes_commands_run(arguments, tmp_path):
    (tmp_path / "games.ggf").write_text(GAME)
    done = plyhall(*arguments, cwd=tmp_path, input="resign\n", env=os.environ)
    if "compiler" in done.stderr and done.returncode:
        needs.missing("the native kernels")
    assert done.returncode == 0, done.stderr


def needs_kernels():
    _native.find("othello") or needs.missing("the native kernels")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_the_python_examples_give_what_they_show(page):
    needs_kernels()
    needs_examples()
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@pytest.mark.parametrize("reader", ["player", "club", "bot"])
def test_the_tutorials_can_be_followed(reader, tmp_path):
    needs_kernels()
    page = needs.ROOT / "docs" / f"tutorial-{reader}.md"
    for name, text in re.findall(r"(?:as|in) `([\w.]+)`.*:\n\n```\w+\n((?s:.*?))```", page.read_text("utf-8")):
        (tmp_path / name).write_text(text, "utf-8")
    environment = os.environ | {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    for block in blocks(page, "sh"):
        done = subprocess.run(
            ["sh", "-ec", block], input="resign\n", cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, "forfeits (" in done.stderr) == (0, False), done.stderr


def test_the_walk_through_gomoku_quotes_its_code_and_names_the_whole_kit():
    page = needs.ROOT / "docs" / "add-a-game.md"
    code = (needs.ROOT / "examples" / "gomoku" / "plyhall_gomoku.py").read_text("utf-8")
    assert len(blocks(page, "python")) > 3 and [block for block in blocks(page, "python") if block not in code] == []
    assert [name for name in kit.__all__ if not re.search(rf"\b{name}\b", page.read_text("utf-8"))] == []


def test_the_protocols_page_has_every_verb():
    page = (needs.ROOT / "docs" / "protocol.md").read_text("utf-8")
    assert [verb for verb in VOCABULARY.verbs if not re.search(rf"^\|[^|]*`{verb}\b", page, re.MULTILINE)] == []


def test_every_flag_in_the_manuals_examples_exists():
    flags = {}
    for command, *words in (each for page in PAGES for each in commands(page)):
        flags.setdefault(command, set()).update(word.partition("=")[0] for word in words if word.startswith("--"))
    for command, used in flags.items():
        text = plyhall(command, "--help").stdout
        for subcommand in re.findall(r"^  (\w+)  ", text.partition("Commands:")[2], re.MULTILINE):
            if not used <= set(re.findall(r"--[\w-]+", text)):
                text += plyhall(command, subcommand, "--help").stdout
        assert used <= set(re.findall(r"--[\w-]+", text)), command


def test_the_protocols_example_dialogue(server):
    dialogue = re.search(
        r"```\n< hello plyhall 1\n(.*?)```", (needs.ROOT / "docs/protocol.md").read_text("utf-8"), re.DOTALL
    )
    peer, board = server.connect(), "12.0"
    for line in dialogue[1].splitlines():
        if line.startswith(">"):
            peer.send(line[2:].replace("12.0", board))
            continue
        pattern = re.sub(r"4821|12(?=\\\.0)|\b7\b|…", r"\\S+", re.escape(line[2:]))
        heard = peer.read()
        assert re.fullmatch(pattern, heard)
        board = heard.split()[1] if heard.startswith("start") else board


def test_the_manuals_whole_engine_plays(tmp_path):
    (tmp_path / "bot.py").write_text(*blocks(needs.ROOT / "docs" / "engines.md", "python"))
    engines = ["--engine", f"line:{shlex.quote(sys.executable)} bot.py", "--engine", "builtin:random"]
    done = plyhall("match", "s6k", *engines, "--games", "2", "--json", cwd=tmp_path)
    assert done.stdout.count('"forfeits": 0') == 2
