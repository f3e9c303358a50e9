#include "playouts.h"

#include <algorithm>

namespace kropki {
namespace {

constexpr int BESIDE = 0b010'101'010;
constexpr int INDIFFERENCE = 2;  // the urgency of playing anywhere else

constexpr int without_centre(int pattern) { return (pattern & 15) | (pattern >> 1 & 240); }

// Chains need only touch at corners, but dots are safe only if joined side by side. So the urgent points are
// those that settle a diagonal, and those where one colour pushes through a gap in the other's line.
int one_sided_urgency(int own, int other) {
    auto at = [](int pattern, int n) { return pattern >> PATTERN_BIT[n % 8] & 1; };
    int urgency = RINGS[own].arcs > 1 && other & BESIDE ? 4 : 0;
    for (int n = 0; n < 8; n += 2) {
        bool joined_round_the_back = true;
        for (int step = 3; step < 8; ++step) joined_round_the_back &= at(own, n + step) != 0;
        if (at(own, n) && at(other, n + 1) && at(own, n + 2) && !joined_round_the_back) urgency += 12;
    }
    return urgency;
}

bool is_rash(int own, int enemy) { return !(own & BESIDE) && count_of(enemy & BESIDE) >= 3; }

const std::vector<std::uint8_t> URGENCIES = [] {
    std::vector<std::uint8_t> table(1 << 16);
    for (int own = 0; own < 512; ++own) {
        for (int enemy = 0; enemy < 512; ++enemy) {
            if ((own & enemy) || ((own | enemy) & 16) || is_rash(own, enemy)) continue;
            int total = one_sided_urgency(own, enemy) + one_sided_urgency(enemy, own);
            table[without_centre(own) << 8 | without_centre(enemy)] = std::uint8_t(total);
        }
    }
    return table;
}();

// Points on which one seat could capture when they were noted.
class Threats {
public:
    void note(Point point) {
        if (size < CAPACITY && std::find(points, points + size, point) == points + size) points[size++] = point;
    }

    // The one that gains most now, if it gains more than `gain`. Those that have lapsed are forgotten.
    Point best(const Board& board, int seat, int& gain) {
        Point found = NOWHERE;
        for (int n = size; n--;) {
            int now = board.is_free(points[n]) ? board.gain(points[n], seat) : 0;
            if (now > gain) found = points[n], gain = now;
            if (!now) points[n] = points[--size];
        }
        return found;
    }

private:
    static constexpr int CAPACITY = 16;
    Point points[CAPACITY];
    int size = 0;
};

template <class Visit>
void for_each_row_near(const Board& board, Point point, Visit visit) {
    for (int y = std::max(row_of(point) - 1, 1); y <= std::min(row_of(point) + 1, board.setting.height); ++y) visit(y);
}

Point answer(const Board& board, Point last, Random& random) {
    Point points[9];
    int bounds[9], count = 0, total = 0;
    for_each_row_near(board, last, [&](int y) {
        for_each_point(y, board.neutral(y) & columns_near(last, 1), [&](Point point) {
            points[count] = point;
            bounds[count++] = total += urgency(board, point, board.to_move);
        });
    });
    if (!total) return NOWHERE;
    int drawn = random.below(total + INDIFFERENCE);
    return drawn < total ? points[std::upper_bound(bounds, bounds + count, drawn) - bounds] : NOWHERE;
}

// The neutral points of a zone, drawn without replacement.
class Bag {
public:
    explicit Bag(const Rows& zone) : zone(zone) {}

    Point draw(const Board& board, Random& random) {
        for (int second_thoughts = 2;;) {
            // Refilling finds the points of houses that have been broken open.
            if (!size && !refill(board)) return NOWHERE;
            std::int16_t& drawn = points[random.below(size)];
            Point point = drawn;
            bool is_neutral = board.neutral(row_of(point)) & bit_of(point);
            if (is_neutral && second_thoughts && is_rash(board, point, board.to_move)) {
                --second_thoughts;
                continue;
            }
            drawn = points[--size];
            if (is_neutral) return point;
        }
    }

private:
    bool refill(const Board& board) {
        for (int y = 1; y <= board.setting.height; ++y)
            for_each_point(y, board.neutral(y) & zone[y], [&](Point point) { points[size++] = std::int16_t(point); });
        return size;
    }

    const Rows& zone;
    std::int16_t points[MAX_SIDE * MAX_SIDE];
    int size = 0;
};

}  // namespace

RandomPlayouts::RandomPlayouts(const Board& start, Bits seed) : start(start), board(start), random(seed) {
    for (int y = 1; y <= start.setting.height; ++y)
        for_each_point(y, start.row(y).free, [&](Point point) { free_points.push_back(std::int16_t(point)); });
}

int urgency(const Board& board, Point point, int seat) {
    return URGENCIES[without_centre(board.pattern(point, seat)) << 8 | without_centre(board.pattern(point, seat ^ 1))];
}

bool is_rash(const Board& board, Point point, int seat) {
    return is_rash(board.pattern(point, seat), board.pattern(point, seat ^ 1));
}

double play_sensibly(Board& board, const Rows& zone, Point last, Random& random, Placed& placed) {
    Threats threats[2];
    for (int seat : {0, 1}) for_each_capture(board, seat, [&](Point point, int) { threats[seat].note(point); });
    for (Bag bag(zone); !board.over;) {
        const int seat = board.to_move;
        int gain = 0;
        Point point = threats[seat].best(board, seat, gain);
        if (Point parry = threats[seat ^ 1].best(board, seat ^ 1, gain)) point = parry;
        if (!point && last) point = answer(board, last, random);
        if (!point && !(point = bag.draw(board, random))) break;
        board.play(last = point);
        add(placed[seat], point);
        for_each_row_near(board, point, [&](int y) {
            for_each_point(y, board.joints_of(y, seat) & columns_near(point, 1),
                           [&](Point joint) { threats[seat].note(joint); });
        });
    }
    return board.count();
}

}  // namespace kropki
