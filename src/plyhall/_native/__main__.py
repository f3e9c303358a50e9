"""Says what an install lacks, since pip hides the output of a build that succeeds."""

import pkgutil
import sys

from plyhall import _native

if all(module.name == "__main__" for module in pkgutil.iter_modules(_native.__path__)):
    print(f"plyhall: the native kernels were not built: {_native.ADVICE}", file=sys.stderr)
