"""Small files in the layouts of other programs."""

import json

from support.records import BOARD, CELLS, WIPEOUT, WITH_PASS

LOGISTELLO = "".join("+-"[n % 2] + cell for n, cell in enumerate(CELLS)) + ": +13 10\n"
ROWS = "  A B C D E F G H\n" + "".join(f"{n + 1} {' '.join(BOARD[8 * n : 8 * n + 8])} {n + 1}\n" for n in range(8))
TABLE = (
    f'id,Tournament,Black,White,winner,black_score,Moves\n1,Cup,Ann,"Bob",1,64,{WIPEOUT}\n2,Cup,Bob,Ann,-1.0,,F5 D6\n'
)
SENSEI = f"{WIPEOUT}\nRound: 1\nBlack: Ann\nWhite: Bob\nYear: 2024\nBlack disks: 64\nWhite disks: 0\nNotes: \n"
_MOVES = [*(WITH_PASS[at : at + 2] for at in range(0, 16, 2)), "-", "e3"]
QUEST = json.dumps(
    {
        "gtype": "reversi",
        "created": "2024-03-02T14:05:09.000Z",
        "players": [{"name": "Ann", "oldR": 1500.5}, {"name": "Bob", "oldR": 1400}],
        "position": {"moves": [*({"m": move} for move in _MOVES), {"s": "LOSE:RESIGN"}]},
    }
)
EGAROUCID = json.dumps(
    {
        "4": {"board_player": 1 << 35 | 1 << 28, "board_opponent": 1 << 36 | 1 << 27, "player": 0, "policy": -1},
        "5": {"board_player": 1 << 27, "board_opponent": 1 << 44 | 3 << 35 | 1 << 28, "player": 1, "policy": 44},
        "black_player": "Ann",
        "white_player": "Bob",
        "black_discs": -1,
    },
    indent=1,
)
LOG = (
    ">e(1): position startpos moves e2e4\n<e(1): bestmove e7e5\n>e(1): position startpos moves e2e4 e7e5 g1f3\n"
    ">e(1): ucinewgame\n>e(1): position startpos moves d2d4\n"
)
EPD = "".join(f"4k3/8/8/8/8/8/8/4K2R w K - {rest}\n" for rest in ("bm Kd1; hmvc 7; fmvn 30;", "3 9;", 'id "hmvc 5";'))
NULL_MOVES = "1. e4 e5 2. Nf3 Z0 (2... Nc6 3. -- Nd4) 3. Nxe5 *"
