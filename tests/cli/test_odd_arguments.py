"""PLYHALL_FUZZ_CALLS sets how many calls there are for every ten parameters of a command."""

import os
import re
import subprocess
import sys

import pytest

from support import odd_arguments

CALLS = int(os.environ.get("PLYHALL_FUZZ_CALLS", 2))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each call is a fork")
@pytest.mark.timeout(100 * CALLS)
def test_no_argument_gives_a_traceback():
    done = subprocess.run([sys.executable, "-P", odd_arguments.__file__, str(CALLS)], capture_output=True, text=True)
    assert re.fullmatch(r"[1-9]\d+ calls\n", done.stdout), done.stdout + done.stderr
