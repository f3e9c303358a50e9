// Games played to the end: uniformly at random, or by rules of thumb for the search.
#pragma once

#include <vector>

#include "board.h"

namespace kropki {

// Puts dots on uniformly random free points, and never passes or stops.
class RandomPlayouts {
public:
    RandomPlayouts(const Board& start, Bits seed);

    // Black's margin. `visit` is given each move.
    template <class Visit>
    double play(Visit visit) {
        board = start;
        points = free_points;
        Random chance = random;
        for (int left = int(points.size()); !board.over;) {
            std::int16_t& drawn = points[chance.below(left)];
            Point point = drawn;
            drawn = points[--left];
            if (board.is_free(point)) board.play(point), visit(point);
        }
        random = chance;
        return board.margin();
    }

private:
    Board start, board;
    Random random;
    std::vector<std::int16_t> free_points, points;
};

// How much the eight neighbours of a free point call for a dot of `seat`: 0 for most points.
int urgency(const Board& board, Point point, int seat);

// Whether a dot here would have enemy dots on three sides and no friend on the fourth.
bool is_rash(const Board& board, Point point, int seat);

// Visit each point, with its gain, on which `seat` would capture.
template <class Visit>
void for_each_capture(const Board& board, int seat, Visit visit) {
    for (int y = 1; y <= board.setting.height; ++y) {
        for_each_point(y, board.joints_of(y, seat), [&](Point point) {
            if (int gain = board.gain(point, seat)) visit(point, gain);
        });
    }
}

using Placed = std::array<Rows, 2>;  // the dots that each seat put during a playout

// Fill `zone`, houses apart: capture, parry threats, answer contact, and otherwise play at random. Black's margin.
double play_sensibly(Board& board, const Rows& zone, Point last, Random& random, Placed& placed);

}  // namespace kropki
