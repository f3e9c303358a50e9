"""A greedy bot that plays one game against builtin:random. Run: python examples/bot.py [HOST:PORT] [GAME]"""

import asyncio
import sys

import plyhall


async def main(address: str = "127.0.0.1:5100", game: str = "8") -> None:
    async with plyhall.connect(address) as client:
        await client.guest()
        await client.ask(game, clock="5m+2s", to="builtin:random")
        async for turn in client.turns(matches=1):
            position = turn.position
            scores = {move: position.play(move).scores[position.to_move] for move in position.legal_moves()}
            await client.move(turn, max(scores, key=scores.__getitem__))
        print(f"{client.name} played; the winner is {client.results[-1].winner}")


asyncio.run(main(*sys.argv[1:]))
