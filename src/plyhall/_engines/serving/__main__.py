"""What a `builtin:` engine runs: it starts faster than the whole command."""

import sys

from plyhall._engines.builtin import Player
from plyhall._engines.serving import serve

serve("line", Player.named(sys.argv[1]))
