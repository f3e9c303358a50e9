// Reads ladders: runs of threats, each of which leaves the defender only a parry or a capture.
#pragma once

#include <deque>

#include "board.h"

namespace kropki {

// Add the points at most `reach` king's steps from one.
void add_near(Rows& set, Point point, int reach);

class Ladders {
public:
    explicit Ladders(int depth) : depth(depth) {}

    // The dots that `seat` wins by force if it begins with a threat on this free point.
    int starting_at(const Board& board, int seat, Point point);
    // The same for its best capture, or its best threat among `starts`.
    int best(const Board& board, int seat, const Rows& starts);

private:
    int attack(const Board& board, int seat, const Rows& starts, int ply);
    int threaten(const Board& board, int seat, Point point, int floor, int ply);
    Board& after(const Board& board, int seat, Point point, int ply);

    int depth;   // in threats
    int budget;  // in moves, for the present question
    std::deque<Board> boards;  // by ply
};

}  // namespace kropki
