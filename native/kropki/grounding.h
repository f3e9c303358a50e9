// Where a stop ends the game, a lead is safe only once the dots are tied to the edge.
#pragma once

#include "board.h"

namespace kropki {

// The first steps of the shortest ways to the edge, for the mover's loose group that has most dots for each step.
Rows grounding_moves(const Board& board);

}  // namespace kropki
