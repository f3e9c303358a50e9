"""The files that hold Othello."""

import io
from collections.abc import Iterator
from pathlib import Path

from plyhall._games.othello.formats import books, ggf, ggs_log, json_games, pgn, sgf, tables, transcripts, wthor
from plyhall._records.containers import Beside
from plyhall._records.model import Companion, Record
from plyhall._records.part import Claim, Formats, Games, each_board
from plyhall._records.sgf_grammar import Tree
from plyhall._records.source import Source


class OthelloFormats(Formats):
    writers = {  # noqa: RUF012
        "ggf": ggf.write_ggf,
        "sgf": each_board(sgf.write_sgf),
        "pgn": each_board(pgn.write_pgn),
        "transcript": each_board(transcripts.write_transcript),
    }
    names = ("WTHOR", "OBF", "CSV", "JSON")
    extensions = ("wtb", "obf")
    sgf_numbers = ("2",)

    def downloads(self, name: str) -> list[str]:
        # Other programs read PGN only for the usual game.
        return ["ggf", "sgf", "pgn"] if name.rstrip("bw") == "othello:8" else ["ggf", "sgf"]

    def claims_sgf(self, tree: Tree, rules: str | None) -> bool:
        return sgf.is_othello(tree, rules)

    def read_sgf(self, tree: Tree, rules: str | None) -> Record:
        return sgf.read_sgf(tree, rules)

    def claims_tree(self, text: str) -> bool:
        return ggf.is_ggf(text)

    def read_tree(self, text: str) -> Games:
        return ggf.read_ggf(text)

    def claims_pgn(self, text: str) -> Claim:
        return Claim.SURELY if pgn.is_surely_othello(text) else Claim.POSSIBLY

    def read_pgn(self, text: str) -> Games:
        return pgn.read_pgn(text)

    def claims_text(self, head: str) -> Claim:
        if ggs_log.SIGN.search(head) or json_games.is_json(head) or tables.is_table(head):
            return Claim.SURELY
        return Claim.LIKELY if transcripts.has_transcripts(head) else Claim.NO

    def read_text(self, source: Source) -> Games:
        if json_games.is_json(source.head):
            return json_games.read_json(source)
        if ggs_log.SIGN.search(source.head):
            return ggs_log.read_log(source)
        return tables.read_table(source) if tables.is_table(source.head) else transcripts.read_transcripts(source)

    def book_positions(self, path: Path) -> Iterator[str] | None:
        return books.plain_book(path)

    def read_binary(self, head: bytes, stream: io.BufferedReader, beside: Beside, encoding: str | None) -> Games | None:
        if wthor.is_name_list(head):
            raise Companion("this is a list of WTHOR's names: its games are in the .wtb files")
        return wthor.read_wthor(stream, beside, encoding) if wthor.is_wthor(head) else None
