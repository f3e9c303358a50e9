// How much a point calls for a dot: a product of learnt weights, one for each of a few features.
#pragma once

#include <vector>

#include "board.h"

namespace kropki {

// Why a point is being looked at.
enum Reason { ANYWHERE, BESIDE_LAST, CORNER_OF_LAST, CAPTURE, PARRY = CAPTURE + 6, REASONS = PARRY + 6 };

inline int by_gain(Reason reason, int gain) { return reason + (gain < 5 ? gain - 1 : gain < 9 ? 4 : 5); }

// Places in a Policy's table: the 3x3 patterns round the point and round each of the four beside it; the first again,
// by how near the edge is; and its reason, with the groups of either colour that it would join.
using Features = std::array<int, 7>;

// The 3x3 pattern round every point, kept up dot by dot.
class Patterns {
public:
    explicit Patterns(const Board& board) : height(board.setting.height), live{}, codes{} { follow(board); }
    Patterns(const Patterns& other) : height(other.height), live(other.live) {
        std::copy_n(other.codes, (height + 2) * STRIDE, codes);
    }

    // In ternary, with the seat's dots as 1 and the other's as 2.
    int code(Point point, int seat) const { return codes[point] >> 16 * seat & 0xffff; }
    // As `Board::pattern`.
    int dots(Point point, int seat) const { return codes[point] >> (32 + 16 * seat) & 511; }

    void put(Point point, int seat) { add(live[seat], point), change(point, seat, 1); }

    // Catches up with any changes.
    void follow(const Board& board) {
        for (int y = 1; y <= height; ++y) {
            for (int seat : {0, 1}) {
                const Bits now = board.row(y).live[seat];
                for_each_point(y, now ^ live[seat][y],
                    [&](Point point) { change(point, seat, now & bit_of(point) ? 1 : ~Bits{0}); });
                live[seat][y] = now;
            }
        }
    }

private:
    void change(Point point, int seat, Bits times) {
        const Bits in_codes = times * (seat ? 0x1'0002 : 0x2'0001), in_dots = times << (32 + 16 * seat);
        Bits power = 1;
        for (int cell = 0; cell < 9; ++cell, power *= 3)
            codes[point - (cell / 3 - 1) * STRIDE - (cell % 3 - 1)] += in_codes * power + (in_dots << cell);
    }

    int height;
    std::array<Rows, 2> live;
    Bits codes[POINTS];  // four numbers each: a code and the dots, for either seat
};

class Policy {
public:
    // The number of weights. Features that are mirror images share one.
    static int size();
    static int weight_of(int feature);
    // It only captures and parries.
    static std::vector<float> first_weights();

    // The weights are logarithms. Throws std::invalid_argument.
    explicit Policy(const std::vector<float>& weights);
    void set(const std::vector<float>& weights);

    static Features features(const Board& board, const Patterns& patterns, Point point, int reason) {
        const int seat = board.to_move, x = column_of(point), y = row_of(point);
        auto code = [&](int step) { return patterns.code(point + step, seat); };
        const int middle = code(0), right = board.setting.width + 1 - x, bottom = board.setting.height + 1 - y;
        // The nearest edge, clockwise from the top, and then how near it is.
        const int edge = std::min(std::min(4 * y, 4 * right + 1), std::min(4 * bottom + 2, 4 * x + 3)) - 4;
        const int joins = 3 * board.joining(point, patterns.dots(point, seat)) +
                          board.joining(point, patterns.dots(point, seat ^ 1));
        return {(reason == BESIDE_LAST || reason == CORNER_OF_LAST) * PATTERNS + middle,
                2 * PATTERNS + code(-STRIDE), 3 * PATTERNS + code(1), 4 * PATTERNS + code(STRIDE), 5 * PATTERNS +
                    code(-1),
                edge < 8 ? (6 + edge) * PATTERNS + middle : TABLES * PATTERNS + 9 * REASONS,
                TABLES * PATTERNS + 9 * reason + joins};
    }

    float odds(const Features& of) const {
        return (table[of[0]] * table[of[1]]) * (table[of[2]] * table[of[3]]) *
            (table[of[4]] * table[of[5]] * table[of[6]]);
    }

    static constexpr int PATTERNS = 19683, TABLES = 14, FEATURES = TABLES * PATTERNS + 9 * REASONS + 1;

private:
    std::vector<float> table;
};

}  // namespace kropki
