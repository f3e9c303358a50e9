"""What a `builtin:` engine runs: it starts faster than the whole command."""

import sys

from plyhall._engines.serving import serve
from plyhall._engines.serving.mind import Mind

serve("line", Mind(sys.argv[1]))
