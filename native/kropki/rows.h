// Sets of points as one word a row. Rows and columns count from 1, so the board has an empty frame.
#pragma once

#include <array>
#include <cstdint>
#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace kropki {

using Bits = std::uint64_t;
using Point = int;  // row * STRIDE + column

constexpr int MAX_SIDE = 52;
constexpr int STRIDE = 64;
constexpr int ROWS = MAX_SIDE + 2;
constexpr int POINTS = ROWS * STRIDE;
constexpr Point NOWHERE = 0;

using Rows = std::array<Bits, ROWS>;

// The lowest and highest members of a set that is not empty.
#ifdef _MSC_VER
inline int lowest(Bits bits) {
    unsigned long index;
    _BitScanForward64(&index, bits);
    return int(index);
}
inline int highest(Bits bits) {
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return int(index);
}
#else
inline int lowest(Bits bits) { return __builtin_ctzll(bits); }
inline int highest(Bits bits) { return 63 - __builtin_clzll(bits); }
#endif

// Without a popcount instruction, this is quicker than the library's call.
constexpr int count_of(Bits bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return int(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

constexpr Point point_at(int x, int y) { return y * STRIDE + x; }
constexpr int row_of(Point point) { return point >> 6; }
constexpr int column_of(Point point) { return point & 63; }
constexpr Bits bit_of(Point point) { return Bits{1} << column_of(point); }
constexpr bool has(const Rows& set, Point point) { return set[row_of(point)] & bit_of(point); }
constexpr void add(Rows& set, Point point) { set[row_of(point)] |= bit_of(point); }

// The columns at most `reach` from a point's.
constexpr Bits columns_near(Point point, int reach) {
    return ((Bits{2} << 2 * reach) - 1) << column_of(point) >> reach;
}

template <class Visit>
void for_each_point(int y, Bits bits, Visit visit) {
    for (; bits; bits &= bits - 1) visit(point_at(lowest(bits), y));
}

// The runs of `open` that hold a seed. The seeds must be open.
inline Bits spread(Bits seeds, Bits open) {
    seeds |= ((open + seeds) ^ open) & open;
    for (int step = 1; step < STRIDE; step *= 2) {
        seeds |= open & seeds >> step;
        open &= open >> step;
    }
    return seeds;
}

// Only the rows from top - 1 to bottom + 1 are set, so that a small area is cheap.
struct Area {
    Rows rows;
    int top, bottom;
};

// Make `area` what orthogonal steps from outside its rows and columns cannot reach, the wall excluded.
template <class Wall>
void cut_off(Area& area, int top, int bottom, Wall wall) {
    Rows reached;
    reached[top - 1] = reached[bottom + 1] = ~Bits{0};
    for (int y = top; y <= bottom; ++y) reached[y] = spread(1 | Bits{1} << 63, ~wall(y));
    auto grow = [&](int y) {
        Bits seeds = (reached[y - 1] | reached[y + 1]) & ~wall(y) & ~reached[y];
        if (seeds) reached[y] |= spread(seeds, ~wall(y));
        return seeds != 0;
    };
    for (bool grown = true; grown;) {
        grown = false;
        for (int y = top; y <= bottom; ++y) grow(y);
        for (int y = bottom; y >= top; --y) grown |= grow(y);
    }
    area.top = top, area.bottom = bottom;
    area.rows[top - 1] = area.rows[bottom + 1] = 0;
    for (int y = top; y <= bottom; ++y) area.rows[y] = ~(reached[y] | wall(y));
}

// The eight neighbours, clockwise from the one above, and the bit of each in a 3x3 pattern.
constexpr int AROUND[8] = {-STRIDE, 1 - STRIDE, 1, STRIDE + 1, STRIDE, STRIDE - 1, -1, -STRIDE - 1};
constexpr int PATTERN_BIT[8] = {1, 2, 5, 8, 7, 6, 3, 0};

// How one colour's dots lie round a point: arcs that touch only through the point, and a gap before each.
struct Ring {
    std::int8_t arcs, arc[4], gap[4];
};

inline constexpr std::array<Ring, 512> RINGS = [] {
    std::array<Ring, 512> rings{};
    for (int pattern = 0; pattern < 512; ++pattern) {
        Ring& ring = rings[pattern];
        auto own = [&](int n) { return pattern >> PATTERN_BIT[n % 8] & 1; };
        for (int n = 0; n < 8; n += 2) {
            if (own(n) || !(own(n + 1) || own(n + 2))) continue;
            ring.gap[ring.arcs] = std::int8_t(AROUND[n]);
            ring.arc[ring.arcs++] = std::int8_t(AROUND[(own(n + 1) ? n + 1 : n + 2) % 8]);
        }
        if (!ring.arcs && own(0)) ring.arc[ring.arcs++] = std::int8_t(AROUND[0]);
    }
    return rings;
}();

// The points of the middle row whose Ring has two arcs or more.
constexpr Bits joints(Bits above, Bits row, Bits below) {
    Bits north = ~above & (above >> 1 | row >> 1), east = ~(row >> 1) & (below >> 1 | below);
    Bits south = ~below & (below << 1 | row << 1), west = ~(row << 1) & (above << 1 | above);
    return (north & east) | (south & west) | ((north | east) & (south | west));
}

// SplitMix64.
class Random {
public:
    explicit Random(Bits seed) : state(seed) {}

    Bits next() {
        Bits z = state += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        return z ^ z >> 31;
    }
    int below(int limit) { return int((next() >> 32) * Bits(limit) >> 32); }
    double fraction() { return double(next() >> 11) * 0x1p-53; }

private:
    Bits state;
};

}  // namespace kropki
