"""Loads a server of its own on loopback. Run: python benchmarks/load [SCENARIO]..."""

import argparse
import tempfile
from pathlib import Path

import administration
import archive
import rogue
import scenarios
import uvloop

from plyhall._platform import raise_file_limit

SCENARIOS = {
    "moves": scenarios.moves,
    "crowd": scenarios.crowd,
    "watchers": scenarios.watchers,
    "rogue": scenarios.one_rogue,
    "restart": scenarios.restart,
    "archive": archive.archive,
    "administration": administration.administration,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS), help=f"of {', '.join(SCENARIOS)}; all by default")
parser.add_argument("--seconds", type=float, default=15, help="how long each load is measured")
parser.add_argument("--games", type=int, default=5000, help="at once, in crowd and restart")
parser.add_argument("--stored", type=int, default=1_000_000, help="finished games, in archive")
parser.add_argument("--act", action="append", choices=list(rogue.ACTS), help="only this one, in rogue")
parser.add_argument("--folder", help="where the stores go; a RAM disk leaves the disk's own stalls out")
options = parser.parse_args()
raise_file_limit()
for name in options.scenarios:
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        uvloop.run(SCENARIOS[name](Path(folder), options))
