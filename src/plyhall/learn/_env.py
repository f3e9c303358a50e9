"""One game as a PettingZoo environment."""

from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from plyhall._drawing.pictures import draw
from plyhall._errors import PlyhallError
from plyhall._rules import Game
from plyhall.learn._batch import Batch


class GameEnv(AECEnv):  # type: ignore[misc]
    metadata = {"name": "plyhall_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, game: Game | str, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise PlyhallError("the render mode is ansi or human, not {mode}", mode=render_mode)
        self.render_mode = render_mode
        self._batch = batch = Batch(game, 1, seed=0)
        self._rng = Random()
        self.possible_agents = ["player_0", "player_1"]
        shape, actions = batch.observations().shape[1:], batch.legal().shape[1]
        self._swapped = [min(plane ^ 1, shape[0] - 1) for plane in range(shape[0])]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.int8), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self.position = self._batch.game.start(self._rng)
        self._batch.reset(position=self.position)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, self.position.outcome is not None)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self.position.to_move]

    def observe(self, agent: str) -> dict[str, Any]:
        planes, mask = self._batch.observations()[0], self._batch.legal()[0].astype(np.int8)
        if agent != self.possible_agents[self.position.to_move]:
            planes, mask = planes[self._swapped], np.zeros_like(mask)
        return {"observation": planes, "action_mask": mask}

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._batch.step([action])
        self.position = self.position.play(self._batch.move_of(int(action), self.position))
        if outcome := self.position.outcome:
            margin = float(self._batch.margins[0])
            for seat, agent in enumerate(self.possible_agents):
                self.rewards[agent] = 0.0 if outcome.winner is None else 1.0 if outcome.winner == seat else -1.0
                self.terminations[agent] = True
                self.infos[agent] = {"margin": -margin if seat else margin}
            self._accumulate_rewards()
        self.agent_selection = self.possible_agents[self.position.to_move]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        text = draw(self.position, "txt").decode()
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        pass
