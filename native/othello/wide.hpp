// Boards of up to 14x14 in 256 bits, sixteen a row, inside an empty border that ends every run.
#pragma once

#include <initializer_list>

#include "narrow.hpp"

namespace {

struct alignas(32) Wide {
    u64 word[4] = {};

    bool operator==(const Wide&) const = default;

#ifdef PLYHALL_AVX2
    Wide() = default;
    Wide(Lanes lanes) { *reinterpret_cast<Lanes*>(word) = lanes; }
    Lanes lanes() const { return *reinterpret_cast<const Lanes*>(word); }

    explicit operator bool() const { return !_mm256_testz_si256(__m256i(lanes()), __m256i(lanes())); }
    Wide operator&(const Wide& b) const { return lanes() & b.lanes(); }
    Wide operator|(const Wide& b) const { return lanes() | b.lanes(); }
    Wide operator^(const Wide& b) const { return lanes() ^ b.lanes(); }
    Wide operator~() const { return ~lanes(); }
    // These rotate, which differs from a shift only in the border.
    Wide operator<<(int n) const {
        return lanes() << n | Lanes(_mm256_permute4x64_epi64(__m256i(lanes()), 0x93)) >> (64 - n);
    }
    Wide operator>>(int n) const {
        return lanes() >> n | Lanes(_mm256_permute4x64_epi64(__m256i(lanes()), 0x39)) << (64 - n);
    }
#else
    template <class Word>
    static Wide of(Word word) {
        return {{word(0), word(1), word(2), word(3)}};
    }

    explicit operator bool() const { return word[0] | word[1] | word[2] | word[3]; }
    Wide operator&(const Wide& b) const { return of([&](int i) { return word[i] & b.word[i]; }); }
    Wide operator|(const Wide& b) const { return of([&](int i) { return word[i] | b.word[i]; }); }
    Wide operator^(const Wide& b) const { return of([&](int i) { return word[i] ^ b.word[i]; }); }
    Wide operator~() const { return of([&](int i) { return ~word[i]; }); }
    Wide operator<<(int n) const { return of([&](int i) { return word[i] << n | word[(i + 3) % 4] >> (64 - n); }); }
    Wide operator>>(int n) const { return of([&](int i) { return word[i] >> n | word[(i + 1) % 4] << (64 - n); }); }
#endif

    Wide& operator|=(const Wide& b) { return *this = *this | b; }
    Wide& operator^=(const Wide& b) { return *this = *this ^ b; }
};

template <>
struct Layout<Wide> {
    static constexpr int size = 256, stride = 16, origin = 17;
    static Wide bit(int cell) {
#ifdef PLYHALL_AVX2
        // This instruction gives 0 for a count outside 0 to 63.
        return Lanes(_mm256_sllv_epi64(__m256i(spread(1)), __m256i(spread(cell) - Lanes{0, 64, 128, 192})));
#else
        Wide bits;
        bits.word[cell >> 6] = u64{1} << (cell & 63);
        return bits;
#endif
    }
};

inline int count(const Wide& bits) {
    return count(bits.word[0]) + count(bits.word[1]) + count(bits.word[2]) + count(bits.word[3]);
}

inline bool has(const Wide& bits, int cell) { return has(bits.word[cell >> 6], cell & 63); }

inline int nth(const Wide& bits, int n) {
    int i = 0;
    for (; i < 3 && n >= count(bits.word[i]); ++i) n -= count(bits.word[i]);
    return 64 * i + nth(bits.word[i], n);
}

inline int lowest(const Wide& bits) {
    int i = bits.word[0] ? 0 : bits.word[1] ? 1 : bits.word[2] ? 2 : 3;
    return 64 * i + lowest(bits.word[i]);
}

inline int take(Wide& bits) {
    int cell = lowest(bits);
    bits ^= Layout<Wide>::bit(cell);
    return cell;
}

inline Wide around(Wide bits) {
    bits |= bits << 1 | bits >> 1;
    return bits | bits << 16 | bits >> 16;
}

inline Wide placements(const Wide& own, const Wide& other, const Wide& cells) {
    Wide found{}, runs[8], going;
    constexpr int steps[4] = {1, 15, 16, 17};
    for (int axis = 0; axis < 4; ++axis) {
        runs[axis] = own << steps[axis] & other;
        runs[axis + 4] = own >> steps[axis] & other;
    }
    do {
        going = Wide{};
        for (int axis = 0; axis < 4; ++axis) {
            Wide up = runs[axis] << steps[axis], down = runs[axis + 4] >> steps[axis];
            found |= up | down;
            runs[axis] = up & other;
            runs[axis + 4] = down & other;
            going |= runs[axis] | runs[axis + 4];
        }
    } while (going);
    return found & (cells ^ own ^ other);
}

inline void placements(const Wide* own, const Wide* other, const Wide& cells, Wide* found, int size) {
    for (int i = 0; i < size; ++i) found[i] = placements(own[i], other[i], cells);
}

inline Wide flips(const Wide& own, const Wide& other, int cell) {
    Wide found{};
    for (int step : {1, 15, 16, 17, -1, -15, -16, -17}) {
        int end = cell + step;
        if (!has(other, end)) continue;
        Wide run{};
        for (; has(other, end); end += step) run |= Layout<Wide>::bit(end);
        if (has(own, end)) found |= run;
    }
    return found;
}

template <class Bits>
int last_flips(const Bits& own, const Bits& other, int cell) {
    return count(flips(own, other, cell));
}

}  // namespace
