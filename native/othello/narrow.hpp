// Boards of up to 8x8 in one word, eight bits a row. The bits beyond a smaller board stay empty.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#ifdef PLYHALL_AVX2
#include <immintrin.h>
#endif

// For the few small functions that a search spends its time in.
#ifdef __GNUC__
#define HOT [[gnu::always_inline]] inline
#else
#define HOT inline
#endif

// Each module is one translation unit, and the two must not share a type or a table.
namespace {

using u64 = std::uint64_t;
using Narrow = u64;

template <class Bits>
struct Layout;

template <>
struct Layout<Narrow> {
    static constexpr int size = 64, stride = 8, origin = 0;
    static Narrow bit(int cell) { return u64{1} << cell; }
};

inline int count(Narrow bits) { return std::popcount(bits); }
inline int lowest(Narrow bits) { return std::countr_zero(bits); }
inline bool has(Narrow bits, int cell) { return bits >> cell & 1; }

inline int take(Narrow& bits) {
    int cell = lowest(bits);
    bits &= bits - 1;
    return cell;
}

inline int nth(Narrow bits, int n) {
#ifdef PLYHALL_AVX2
    return lowest(_pdep_u64(u64{1} << n, bits));
#else
    while (n--) bits &= bits - 1;
    return lowest(bits);
#endif
}

// `bits` and everything a king's step from them.
inline Narrow around(Narrow bits) {
    bits |= (bits << 1 & 0xfefefefefefefefe) | (bits >> 1 & 0x7f7f7f7f7f7f7f7f);
    return bits | bits << 8 | bits >> 8;
}

constexpr int STEPS[4] = {1, 8, 9, 7};
constexpr u64 INNER_COLUMNS = 0x7e7e7e7e7e7e7e7e;

struct alignas(64) Rays {
    u64 up[4], down[4];  // towards the higher and the lower bits, in the order of STEPS
};

constexpr std::array<Rays, 64> RAYS = [] {
    constexpr int dx[4] = {1, 0, 1, -1}, dy[4] = {0, 1, 1, 1};
    std::array<Rays, 64> rays{};
    for (int cell = 0; cell < 64; ++cell)
        for (int axis = 0; axis < 4; ++axis)
            for (int n = -7; n <= 7; ++n) {
                int x = cell % 8 + n * dx[axis], y = cell / 8 + n * dy[axis];
                if (n && x >= 0 && x < 8 && y >= 0 && y < 8)
                    (n > 0 ? rays[cell].up : rays[cell].down)[axis] |= u64{1} << (8 * y + x);
            }
    return rays;
}();

inline Narrow plain_placements(Narrow own, Narrow other, Narrow cells) {
    u64 found = 0;
    for (int step : STEPS) {
        u64 theirs = step == 8 ? other : other & INNER_COLUMNS;
        u64 up = theirs & own << step, down = theirs & own >> step;
        up |= theirs & up << step;
        down |= theirs & down >> step;
        u64 pairs_up = theirs & theirs << step, pairs_down = pairs_up >> step;
        for (int twice = 0; twice < 2; ++twice) {
            up |= pairs_up & up << 2 * step;
            down |= pairs_down & down >> 2 * step;
        }
        found |= up << step | down >> step;
    }
    return found & (cells ^ own ^ other);
}

// Many positions at once. The compiler gives each a lane, which is quicker than a lane for each axis.
inline void placements(const Narrow* own, const Narrow* other, Narrow cells, Narrow* found, int size) {
    for (int i = 0; i < size; ++i) found[i] = plain_placements(own[i], other[i], cells);
}

#ifdef PLYHALL_AVX2

// A lane for each axis.
using Lanes = u64 __attribute__((vector_size(32), may_alias));
constexpr Lanes STEP = {1, 8, 9, 7};

inline Lanes spread(u64 bits) { return Lanes{bits, bits, bits, bits}; }

inline u64 merged(Lanes lanes) {
    __m128i half = _mm256_castsi256_si128(__m256i(lanes)) | _mm256_extracti128_si256(__m256i(lanes), 1);
    return _mm_cvtsi128_si64(half | _mm_unpackhi_epi64(half, half));
}

HOT Narrow placements(Narrow own, Narrow other, Narrow cells) {
    Lanes mine = spread(own), theirs = spread(other) & Lanes{INNER_COLUMNS, ~u64{0}, INNER_COLUMNS, INNER_COLUMNS};
    Lanes up = theirs & mine << STEP, down = theirs & mine >> STEP;
    up |= theirs & up << STEP;
    down |= theirs & down >> STEP;
    Lanes pairs_up = theirs & theirs << STEP, pairs_down = pairs_up >> STEP;
    for (int twice = 0; twice < 2; ++twice) {
        up |= pairs_up & up << 2 * STEP;
        down |= pairs_down & down >> 2 * STEP;
    }
    return merged(up << STEP | down >> STEP) & (cells ^ own ^ other);
}

HOT Narrow flips(Narrow own, Narrow other, int cell) {
    Lanes mine = spread(own), theirs = spread(other);
    Lanes up = *reinterpret_cast<const Lanes*>(RAYS[cell].up), down = *reinterpret_cast<const Lanes*>(RAYS[cell].down);
    // Upwards, a subtraction borrows through the run as far as its first gap.
    Lanes gaps = up & ~theirs, reach = (gaps ^ (gaps - 1)) & up;
    Lanes found = reach & theirs & ~Lanes((reach & mine) == 0);
    // Downwards, the first gap is smeared over all that lies behind it.
    gaps = down & ~theirs;
    gaps |= gaps >> STEP;
    gaps |= gaps >> 2 * STEP;
    gaps |= gaps >> 4 * STEP;
    Lanes run = down & ~gaps;
    return merged(found | (run & ~Lanes((run >> STEP & down & mine) == 0)));
}

// By a cell's place in a line of eight and the mover's discs there: the discs that it flips if the line is full.
constexpr auto FLIPPED_IN_LINE = [] {
    std::array<std::array<std::uint8_t, 256>, 8> table{};
    for (int place = 0; place < 8; ++place)
        for (int own = 0; own < 256; ++own)
            for (int step : {1, -1})
                for (int end = place + step; end >= 0 && end < 8; end += step)
                    if (own >> end & 1) {
                        table[place][own] += std::uint8_t((end - place) * step - 1);
                        break;
                    }
    return table;
}();

struct Lines {
    u64 cells[4];
    std::uint8_t place[4];
};

constexpr std::array<Lines, 64> LINES = [] {
    std::array<Lines, 64> lines{};
    for (int cell = 0; cell < 64; ++cell)
        for (int axis = 0; axis < 4; ++axis) {
            lines[cell].cells[axis] = RAYS[cell].up[axis] | RAYS[cell].down[axis] | u64{1} << cell;
            lines[cell].place[axis] = std::uint8_t(std::popcount(RAYS[cell].down[axis]));
        }
    return lines;
}();

// The number of discs flipped from the last empty cell.
HOT int last_flips(Narrow own, Narrow, int cell) {
    int total = 0;
    for (int axis = 0; axis < 4; ++axis)
        total += FLIPPED_IN_LINE[LINES[cell].place[axis]][_pext_u64(own, LINES[cell].cells[axis])];
    return total;
}

#else

inline Narrow placements(Narrow own, Narrow other, Narrow cells) { return plain_placements(own, other, cells); }

inline Narrow flips(Narrow own, Narrow other, int cell) {
    u64 found = 0;
    for (int axis = 0; axis < 4; ++axis) {
        u64 up = RAYS[cell].up[axis], gaps = up & ~other, reach = (gaps ^ (gaps - 1)) & up;
        found |= reach & other & (0 - u64{(reach & own) != 0});
        u64 down = RAYS[cell].down[axis];
        reach = down & ~u64{0} << (63 - std::countl_zero((down & ~other) | 1));
        found |= reach & other & (0 - u64{(reach & own) != 0});
    }
    return found;
}

#endif

// Finds discs that can never flip: on each axis the line is full, or a neighbour is a wall or such a disc.
class Stability {
public:
    explicit Stability(Narrow cells) : cells(cells) {
        for (int axis = 0; axis < 4; ++axis) {
            for (int cell = 0; cell < 64; ++cell)
                if (!(RAYS[cell].up[axis] & cells) || !(RAYS[cell].down[axis] & cells)) walls[axis] |= u64{1} << cell;
            for (int level = 0; level < 3; ++level)
                for (int cell = 0; cell < 64; ++cell)
                    if (count(RAYS[cell].up[axis]) >= 1 << level) can_step[level][axis] |= u64{1} << cell;
        }
    }

    Narrow of(Narrow discs, Narrow others) const {
        u64 empty = cells ^ discs ^ others, stable = 0, before;
#ifdef PLYHALL_AVX2
        Lanes open = spread(empty);
        for (int level = 0; level < 3; ++level) {
            Lanes mask = *reinterpret_cast<const Lanes*>(can_step[level]), far = STEP << level;
            open |= (open & mask) << far | (open >> far & mask);
        }
        Lanes loose = open & ~*reinterpret_cast<const Lanes*>(walls);
        do {
            before = stable;
            stable = discs & ~merged(loose & ~(spread(stable) << STEP | spread(stable) >> STEP));
        } while (stable != before);
#else
        u64 loose[4];
        for (int axis = 0; axis < 4; ++axis) {
            u64 open = empty;
            for (int level = 0; level < 3; ++level) {
                int far = STEPS[axis] << level;
                open |= (open & can_step[level][axis]) << far | (open >> far & can_step[level][axis]);
            }
            loose[axis] = open & ~walls[axis];
        }
        do {
            before = stable;
            stable = discs;
            for (int axis = 0; axis < 4; ++axis)
                stable &= ~loose[axis] | before << STEPS[axis] | before >> STEPS[axis];
        } while (stable != before);
#endif
        return stable;
    }

private:
    alignas(32) u64 walls[4] = {}, can_step[3][4] = {};
    Narrow cells;
};

}  // namespace
