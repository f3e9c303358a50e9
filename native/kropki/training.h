// The policy learns by playing itself: a move grows likelier when captures follow it (REINFORCE).
#pragma once

#include <functional>

#include "policy.h"

namespace kropki {

// Plays so many games from `start`, and changes `weights` as it goes. `check` is called now and then, and may throw.
// Returns how many points, in effect, each move was chosen from.
double train(std::vector<float>& weights, const Board& start, int games, Bits seed, const std::function<void()>& check);

}  // namespace kropki
