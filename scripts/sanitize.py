"""Builds the kernels with AddressSanitizer and UBSan, and runs tests against that build. Needs GCC on Linux.

With --threads it is ThreadSanitizer. Other arguments go to pytest.
"""

import os
import subprocess
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

ROOT = Path(__file__).parents[1]
THREADS = "--threads" in sys.argv
BUILD = ROOT / "build" / ("sanitize-threads" if THREADS else "sanitize")
TESTS = ["tests/games/othello", "--ignore=tests/games/othello/test_commands.py", "tests/games/kropki/test_kernel.py"]
TESTS += ["tests/engines/test_strong_players.py", "tests/engines/test_training.py"]
TESTS += ["-k", "thread or ponder or scatter or best_few" if THREADS else "not cluster and not command"]


def build_and_restart() -> None:
    sanitizer = "-DCMAKE_CXX_FLAGS=-fsanitize=thread -O1 -g1" if THREADS else "-DPLYHALL_SANITIZE=ON"
    options = [sanitizer, f"-DPython_EXECUTABLE={sys.executable}", "-DCMAKE_CXX_COMPILER=g++"]
    subprocess.run(["cmake", "-S", ROOT, "-B", BUILD, *options], check=True)
    subprocess.run(["cmake", "--build", BUILD], check=True)
    # Python is not built with the sanitizer, whose runtime must be loaded first and must see C++'s exceptions.
    runtimes = [
        subprocess.check_output(["g++", f"-print-file-name={name}"], text=True).strip()
        for name in ("libtsan.so" if THREADS else "libasan.so", "libstdc++.so")
    ]
    settings = {"LD_PRELOAD": " ".join(runtimes), "ASAN_OPTIONS": "detect_leaks=0", "PLYHALL_SANITIZED": "1"}
    settings["TSAN_OPTIONS"] = "halt_on_error=1"
    os.execve(sys.executable, [sys.executable, __file__, *sys.argv[1:]], os.environ | settings)


def run_tests() -> int:
    import pytest

    for path in BUILD.glob("native/*/*.so"):
        spec = spec_from_file_location(f"plyhall._native.{path.name.partition('.')[0]}", path)
        assert spec and spec.loader
        sys.modules[spec.name] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
        print("sanitized:", spec.name)
    os.chdir(ROOT)
    return pytest.main(["--capture=sys", *([each for each in sys.argv[1:] if each != "--threads"] or TESTS)])


if __name__ == "__main__":
    if "PLYHALL_SANITIZED" not in os.environ:
        build_and_restart()
    sys.exit(run_tests())
