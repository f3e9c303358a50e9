"""Every row of the table of files that were once misread."""

import pytest

import plyhall
from plyhall._decoding import decode
from plyhall._hall.class_list import read_class_list
from plyhall._records.part import formats_of
from support import needs


def rows(command):
    found = [row for row in needs.table("faults/expected.tsv") if row["command"].startswith(command)]
    assert found
    return [(row, needs.data(f"faults/{row['file']}")) for row in found]


def test_the_records():
    for row, file in (*rows("check"), *rows("convert"), *rows("match")):
        if row["game"] == "refuse":
            with pytest.raises(plyhall.RecordError, match="GM is missing"):
                list(plyhall.read_records(file))
            continue
        first, *_ = records = list(plyhall.read_records(file))
        verdicts = list(map(plyhall.check_record, records))
        assert [(each.game.name, verdict.status) for each, verdict in zip(records, verdicts, strict=True)] == [
            (row["game"], "ok")
        ] * int(row["games"]), row
        assert verdicts[0].moves == int(row["plies"]) and row["names"] in ("-", " | ".join(first.players)), row
        found = {"position": first.start, "captures": ",".join(map(str, verdicts[0].position.scores))}
        found |= {"winner": first.result.winner + 1, "recorded": first.result.margin} if first.result else {}
        found |= {"computed": verdicts[0].computed and verdicts[0].computed.margin}
        assert {*row["result"].split()} <= {"-", *(f"{key}={value}" for key, value in found.items())}, row
        if row["command"].startswith("convert"):
            text = plyhall.write_records(records, row["command"].split()[-1], on_loss=pytest.fail)
            assert "DT[2024-03-02]" in text or "(2... -- 3. Nxe5)" in text, row
        elif row["command"].startswith("match"):
            assert list(formats_of("chess").book_positions(file)) == [each.start.fen for each in records], row


def test_the_class_lists():
    for row, file in rows("admin class"):
        names = [each.name for each in read_class_list(decode(file.read_bytes()))]
        if "any distinct logins" in row["note"] or "third word" in row["note"]:
            names = [".".join(name.split(".")[: row["names"].split()[0].count(".") + 1]) for name in names]
        assert " | ".join(names) == row["names"], row
