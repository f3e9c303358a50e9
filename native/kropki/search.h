// Monte Carlo tree search with all-moves-as-first statistics, led at the root by ladders.
#pragma once

#include <functional>

#include "board.h"

namespace kropki {

struct Limits {
    double seconds;
    int playouts;
    int ladder_depth;  // in threats
    double noise;      // in dots: how far each move is misjudged
};

struct Verdict {
    Point point;    // NOWHERE if only houses are left
    double margin;  // that the side to move can expect
    int playouts;
};

// Hears the verdict so far some ten times a second. True ends the search.
using Watch = std::function<bool(const Verdict&)>;

Verdict search(const Board& board, const Limits& limits, Bits seed, const Watch& watch);

}  // namespace kropki
