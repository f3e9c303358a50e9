import re

import plyhall
from support.needs import ROOT
from support.records import one, statuses


def test_the_api_page_names_everything_public():
    page = ROOT / "docs" / "python.md"
    assert [name for name in plyhall.__all__ if not re.search(rf"\b{name}\b", page.read_text("utf-8"))] == []


def test_the_notation_example_is_read():
    (example,) = re.findall(r"```\n(Game: .*?)```", (ROOT / "docs" / "formats.md").read_text("utf-8"), re.DOTALL)
    assert statuses(example) == ["ok"]
    assert plyhall.write_records([one(example)], "notation") == example + "\n"
