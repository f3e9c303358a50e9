"""Files as people save and publish them, and the limits."""

import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc
import zipfile

import pytest

import plyhall
from plyhall._records.files import read_paths, whole_file
from plyhall._records.model import MAX_DEPTH
from plyhall._records.source import MAX_GAME
from support.records import (
    GGF,
    KROPKI_SGF,
    NOTATION,
    OBF,
    OTHELLO_SGF,
    PGN,
    WIPEOUT,
    one,
    read,
    refusal,
    statuses,
    wthor,
    wthor_names,
)

SAMPLES = {"ggf": GGF, "pgn": PGN, "sgf": OTHELLO_SGF, "kropki": KROPKI_SGF, "notation": NOTATION, "obf": OBF}
SAMPLES = {name: text.replace("ann", "Анна") for name, text in SAMPLES.items()} | {"transcript": WIPEOUT + "\n"}
MAIL = "From: <ann@example.org>\nDate: Mon, 1 Jan 2001 10:00:00\nSubject: [club] Re: f5 (1st) ;)\n\nПривет!\n\n"
SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "cp1251": lambda text: text.encode("cp1251"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "indented": lambda text: ("  " + text.replace("\n", "\n  ")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "dos end": lambda text: text.encode() + b"\x1a",
    "mail": lambda text: (MAIL + text).encode(),
    "long title": lambda text: ("A few words first.\n" * 5000 + text).encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zip": lambda text: zipped({"README": b"Hello", "__MACOSX/._a.sgf": b"\0", "a/b.gz": gzip.compress(text.encode())}),
    "tar": lambda text: gzip.compress(tarred(text.encode())),
}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        item = tarfile.TarInfo("./games")
        item.size = len(content)
        archive.addfile(item, io.BytesIO(content))
    return data.getvalue()


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_any_way_of_saving_gives_the_same_games(sample, saving):
    clean = one(SAMPLES[sample])
    assert read(SAVINGS[saving](SAMPLES[sample] * 2)) == [clean, clean]


def test_what_decides_the_encoding():
    polish = "(;GM[40]CA[windows-1250]SZ[9]PB[Łukasz Żółć])"
    russian = "(;GM[40]CA[ANSI]SZ[9]PB[Ёж])"
    names = [
        record.players[0] for record in read(polish.encode("cp1250") + russian.encode("cp1251") + KROPKI_SGF.encode())
    ]
    assert names == ["Łukasz Żółć", "Ёж", "Иван"]
    assert one(polish.encode("utf-16")) == one(polish.encode("utf-8-sig")) == one(polish.encode("cp1250"))
    assert one(polish.encode("iso8859-2"), encoding="iso8859-2") == one(polish.encode("cp1250"))
    assert "CA declares 'ANSI'" in refusal(russian)  # saved again as UTF-8
    assert "CA declares 'UTF-8'" in refusal(russian.replace("ANSI", "UTF-8").encode("cp1251"))
    assert "CA declares 'punycode'" in refusal(russian.replace("ANSI", "punycode"))
    assert "not text in utf-8" in refusal(russian.encode("cp1251"), encoding="utf-8")
    assert "--encoding" in refusal(PGN.encode("utf-16-le"))
    assert one(PGN.encode("utf-16-le"), encoding="utf-16-le") == one(PGN)
    with pytest.raises(plyhall.PlyhallError, match="unknown encoding"):
        read(PGN, encoding="zip")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Анна", "Иван", "Вера", "Олег", "Сергей"]),
        ("cp1250", ["Łukasz", "Michał", "Paweł Żak"]),
        ("cp1252", ["André", "Müller"]),
        ("gbk", ["王小明", "李雷"]),
        ("cp932", ["対局者"]),
    ],
)
def test_a_short_name_tells_an_undeclared_encoding(encoding, names):
    assert [one(GGF.replace("ann", name).encode(encoding)).players[0] for name in names] == names


def test_a_name_far_into_a_long_file_is_still_decoded():
    records = read((GGF * 1000 + GGF.replace("ann", "Анна")).encode("cp1251"))
    assert (len(records), records[-1].players[0]) == (1001, "Анна")


def test_wthor_names_in_any_case_beside_the_games_or_in_their_archive(tmp_path):
    games = wthor([(WIPEOUT, 64)])
    names = {"wthor.Jou": wthor_names(["Noël", "Ann"], 20), "WTHOR.TRN": wthor_names(["Cup"], 26)}
    (tmp_path / "all.zip").write_bytes(zipped({"WTH_1999.wtb": games} | names))
    (folder := tmp_path / "loose").mkdir()
    for name, content in {"a.WTB": games, "b.zip": zipped({"b.wtb": games}), **names}.items():
        (folder / name).write_bytes(content)
    found = [(entry.file.removeprefix(str(tmp_path)), entry.record) for entry in read_paths([tmp_path])]
    assert [name for name, _ in found] == ["/all.zip/WTH_1999.wtb", "/loose/a.WTB", "/loose/b.zip/b.wtb"]
    assert {(record.players, record.info["Event"]) for _, record in found} == {(("Ann", "Noël"), "Cup")}


def test_a_folder_skips_only_what_does_not_claim_to_be_a_record(tmp_path):
    for name, text in {"notes.txt": "hello", "empty.sgf": "", "game": GGF, ".hidden": GGF}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "loop").symlink_to(tmp_path)
    skipped = []
    entries = list(read_paths([tmp_path], on_skip=skipped.append))
    assert [type(entry.record).__name__ for entry in entries] == ["NoGames", "Record"]
    assert skipped == [str(tmp_path / "notes.txt")]


def test_the_games_before_the_damage_in_an_archive_are_read():
    found = read(gzip.compress("".join(GGF.replace("ann", str(n)) for n in range(500)).encode())[:-300])
    assert len(found) > 200
    assert "damaged or cut short" in str(found[-1])
    assert "damaged" in refusal(zipped({"a": GGF})[:-30])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "(;GM[40]SZ[53])", "2 to 52"),
        (lambda: "(;GM[40]SZ[999999999:999999999])", "2 to 52"),
        (lambda: "(;GM[40]SZ[9]" + "(;B[aa])(;B[bb]" * (MAX_DEPTH + 1) + ")" * (MAX_DEPTH + 2), "100 deep"),
        (lambda: '[Result "33-31"]\n' + "f5 (" * 200, "100 deep"),
        (lambda: "(;GM[40]SZ[9]" + "(;AB[aa])" * 1002 + ")", "1000 branches"),
        (lambda: "(;GM[40]SZ[9]C[" + "x" * MAX_GAME + "])", "4,000,000 characters"),
        (lambda: gzip.compress(b'[Event "x"]' + b"\n" * 2 * MAX_GAME), "4,000,000 characters"),
        (lambda: gzip.compress(gzip.compress(gzip.compress(gzip.compress(GGF.encode())))), "3 times over"),
    ],
)
def test_limits(make, cause):
    assert cause in refusal(make())


def test_the_limit_on_size_counts_unpacked_bytes():
    text = (GGF * 100).encode()
    assert len(read(gzip.compress(text), limit=len(text))) == 100
    for data in (text, gzip.compress(text), zipped({"a": text[:9000], "b": text[9000:]})):
        assert "at most 10,000 bytes" in refusal(data, limit=10_000)


def test_a_main_line_may_fork_at_every_move():
    points = [
        x + y for x in "abcdefghijklmnopqrstuvwxyz" for y in "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
    ]
    text = "(;GM[40]SZ[52]" + "".join(f"(;B[{point}]" for point in points) + ")(;W[ZZ])" * len(points) + ")"
    record = one(text)
    assert len(record.moves) == 1352
    assert one(plyhall.write_records([record], "sgf")) == record


@pytest.mark.parametrize("sample", ["ggf", "pgn", "kropki", "notation", "transcript"])
def test_memory_does_not_grow_with_the_number_of_games(sample, tmp_path):
    def peak(games):
        padded = SAMPLES[sample] + " " * 2000 + "\n"
        (file := tmp_path / "games.gz").write_bytes(gzip.compress(padded.encode() * games, 1))
        tracemalloc.start()
        assert sum(1 for _ in plyhall.read_records(file)) == games
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    few = peak(150)
    assert peak(600) < few + 300_000


def test_a_file_appears_whole_or_not_at_all(tmp_path):
    (file := tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(file) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert ([each.name for each in tmp_path.iterdir()], file.read_text()) == (["out"], "old")


def test_the_api_raises_at_a_bad_game_or_hands_it_over():
    data = (GGF + GGF.replace("d3", "?") + GGF).encode()
    with pytest.raises(plyhall.RecordError, match=r"^game 2: "):
        list(plyhall.read_records(data))
    errors = []
    assert (len(list(plyhall.read_records(data, on_error=errors.append))), len(errors)) == (2, 1)
    assert statuses(data) == ["ok", "unreadable", "ok"]


@pytest.mark.parametrize(
    ("format", "name"), [(tarfile.PAX_FORMAT, "é" * 40_000), (tarfile.GNU_FORMAT, "a" * 70_000)], ids=["pax", "gnu"]
)
def test_a_tar_files_headers_are_limited(format, name):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", format=format) as archive:
        for each in ["é" * 500] * 100 + [name]:
            item = tarfile.TarInfo(each)
            item.size = len(GGF)
            archive.addfile(item, io.BytesIO(GGF.encode()))
    *games, error = read(data.getvalue())
    assert games == [one(GGF)] * 100 and "at most 65,536 bytes" in str(error)
