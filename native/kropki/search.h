// Monte Carlo tree search with all-moves-as-first statistics, led by the policy and, at the root, by ladders.
#pragma once

#include <functional>
#include <optional>

#include "playouts.h"

namespace kropki {

// What `plyhall tune` can adjust.
struct Style {
    float exploration;
    float amaf_horizon;  // the most visits that all-moves-as-first results are worth
    float bias_horizon;  // the visits after which a head start is halved
    float first_play;    // the visits that an untried move is taken to have had, with the usual result
    float grounding;     // the head start, in dots, of a move that ties a lead to the edge
};

struct Limits {
    double seconds;
    int playouts;
    int ladder_depth;  // in threats
    double noise;      // in dots: how far each move is misjudged
    int threads;
    int choices;  // the moves that must get a score
    double patience;  // the seconds between reports
    Style style;
};

struct Choice {
    Point point;           // NOWHERE if only houses are left
    double margin, error;  // that the side to move can expect, and the standard error of that
    std::vector<Point> line;
};

struct Verdict {
    std::vector<Choice> choices;  // the move to play first
    int playouts;
};

// Values lie between -1 and 1, for the seat that made the node's move.
struct Node {
    Point point;
    float prior;
    float bias = 0;                                                // in dots
    float visits = 0, value = 0, amaf_visits = 0, amaf_value = 0;  // the values are sums
    int first = 0, count = 0;
    double margin = 0, squares = 0;  // sums of Black's
    std::int16_t pending = 0;        // playouts that are under way
    bool grown = false;
    bool stop_wins = false;  // for the side to move after it
};

// What one search leaves for the next in the same game.
struct Tree {
    std::optional<Board> root;
    std::vector<Node> nodes;
    double usual_margin = 0, usual_swing = 1;
};

// Hears the verdict so far, on the calling thread. True ends the search.
using Watch = std::function<bool(const Verdict&)>;

Verdict search(const Board& board, Point last, const Policy& policy, Tree& tree, const Limits& limits, Bits seed,
               const Watch& watch);

}  // namespace kropki
