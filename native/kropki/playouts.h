// Games played to the end: uniformly at random, or by the learnt policy for the search.
#pragma once

#include <vector>

#include "policy.h"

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

// The points at most `reach` steps from a live dot, cutting corners; the centre of an empty board.
Rows zone_of(const Board& board, int reach);

constexpr int PLAYOUT_REACH = 3;  // filling the far points too would add only noise

// Visit each point, with its gain, on which `seat` would capture.
template <class Visit>
void for_each_capture(const Board& board, int seat, Visit visit) {
    for (int y = 1; y <= board.setting.height; ++y) {
        for_each_point(y, board.joints_of(y, seat), [&](Point point) {
            if (int gain = board.gain(point, seat)) visit(point, gain);
        });
    }
}

// The points that one move of a playout is drawn from.
struct Options {
    static constexpr int CAPACITY = 12;
    Point points[CAPACITY];
    Features features[CAPACITY];
    float bounds[CAPACITY];  // the running sum of their odds
    int size, chosen;
};

// Fills a zone, houses apart. Each move is a capture, a parry, a point beside the last dot, or one of a few others.
class Playout {
public:
    // `earlier` are the patterns of this board, or of one that it came from.
    Playout(Board& board, const Patterns& earlier, const Policy& policy, const Rows& zone, Point last, Random& random);

    // False if there is no move left. Otherwise `options` tells which was played.
    bool step();

    Options options;

private:
    // Points on which one seat could capture when they were noted.
    struct Threats {
        static constexpr int CAPACITY = 16;
        Point points[CAPACITY];
        int size = 0;

        void note(Point point);
        Point best(const Board& board, int seat, int& gain);
    };

    Point draw();

    Board& board;
    Patterns patterns;
    const Policy& policy;
    const Rows& zone;
    Point last;
    Random& random;
    Threats threats[2];
    std::int16_t bag[MAX_SIDE * MAX_SIDE];  // the zone's neutral points, and some that no longer are
    int in_bag = 0;
};

}  // namespace kropki
