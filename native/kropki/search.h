// Monte Carlo tree search with all-moves-as-first statistics, led at the root by ladders.
#pragma once

#include <functional>

#include "board.h"

namespace kropki {

// What `plyhall tune` can adjust.
struct Style {
    float exploration = 0.25f;
    float amaf_horizon = 300;  // the most visits that all-moves-as-first results are worth
    float bias_horizon = 400;  // the visits after which a head start is halved
    float first_play = 20;     // the visits that an untried move is taken to have had, with the usual result
};

struct Limits {
    double seconds;
    int playouts;
    int ladder_depth;  // in threats
    double noise;      // in dots: how far each move is misjudged
    Style style;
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
