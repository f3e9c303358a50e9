"""Says what an install lacks, since pip hides the output of a build that succeeds."""

import sys

from plyhall._native import KernelMissing, require

try:
    require("othello")
except KernelMissing as error:
    print(f"plyhall: {error}", file=sys.stderr)
