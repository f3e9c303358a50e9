// A board's shape, and positions on it.
#pragma once

#include <algorithm>
#include <type_traits>

#include "wide.hpp"

namespace {

constexpr int OCTAGON = 88;
constexpr int PASS = 255;  // a cell of no board

// The discs of the side to move, and of the other.
template <class Bits>
struct Discs {
    Bits own, other;

    Discs passed() const { return {other, own}; }
    Discs after(int cell, const Bits& flipped) const {
        return {other ^ flipped, own ^ flipped ^ Layout<Bits>::bit(cell)};
    }
    HOT Discs after(int cell) const { return after(cell, flips(own, other, cell)); }
    bool operator==(const Discs&) const = default;
};

template <class Bits>
struct Board {
    static constexpr bool narrow = std::is_same_v<Bits, Narrow>;

    int number, side, size = 0;
    Bits cells{}, corners{};
    Bits quadrant[Layout<Bits>::size] = {};  // the quarter of the board that holds each cell

    explicit Board(int number) : number(number), side(number == OCTAGON ? 10 : number) {
        Bits quarters[4] = {};
        auto quarter = [&](int cell) -> Bits& {
            return quarters[(x_of(cell) < side / 2) + 2 * (y_of(cell) < side / 2)];
        };
        for (int y = 0; y < side; ++y)
            for (int x = 0; x < side; ++x)
                if (contains(x, y)) {
                    cells |= bit(at(x, y));
                    quarter(at(x, y)) |= bit(at(x, y));
                    ++size;
                }
        for (Bits rest = cells; rest;) {
            int cell = take(rest);
            quadrant[cell] = quarter(cell);
            if (count(around(bit(cell)) & cells) <= 5) corners |= bit(cell);
        }
    }

    static Bits bit(int cell) { return Layout<Bits>::bit(cell); }
    static int at(int x, int y) { return Layout<Bits>::origin + y * Layout<Bits>::stride + x; }
    static int x_of(int cell) { return (cell - Layout<Bits>::origin) % Layout<Bits>::stride; }
    static int y_of(int cell) { return (cell - Layout<Bits>::origin) / Layout<Bits>::stride; }

    bool contains(int x, int y) const {
        if (x < 0 || y < 0 || x >= side || y >= side) return false;
        return number != OCTAGON || std::min(x, 9 - x) + std::min(y, 9 - y) > 1;
    }

    // Where one of the eight symmetries takes a cell.
    int image(int cell, int symmetry) const {
        int x = x_of(cell), y = y_of(cell);
        if (symmetry & 1) x = side - 1 - x;
        if (symmetry & 2) y = side - 1 - y;
        return symmetry & 4 ? at(y, x) : at(x, y);
    }

    Discs<Bits> image(Discs<Bits> discs, int symmetry) const {
        Discs<Bits> turned{};
        while (discs.own) turned.own |= bit(image(take(discs.own), symmetry));
        while (discs.other) turned.other |= bit(image(take(discs.other), symmetry));
        return turned;
    }

    Discs<Bits> start() const {
        int low = side / 2 - 1, high = side / 2;
        return {bit(at(high, low)) | bit(at(low, high)), bit(at(low, low)) | bit(at(high, high))};
    }

    Bits empty(const Discs<Bits>& discs) const { return cells ^ discs.own ^ discs.other; }
    HOT Bits moves(const Discs<Bits>& discs) const { return placements(discs.own, discs.other, cells); }
    bool over(const Discs<Bits>& discs) const { return !moves(discs) && !moves(discs.passed()); }

    // The mover's lead in a finished game, the empty cells going to the side with more discs. It is always even.
    int lead(const Discs<Bits>& discs) const {
        int own = count(discs.own), other = count(discs.other);
        return own > other ? size - 2 * other : own < other ? 2 * own - size : 0;
    }
};

inline u64 scramble(u64 bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// SplitMix64: the same numbers on every machine.
class Random {
public:
    explicit Random(u64 seed) : state(scramble(seed)) {}
    int below(int limit) { return int((scramble(state += 0x9e3779b97f4a7c15) >> 32) * u64(limit) >> 32); }

    template <class Bits>
    int among(const Bits& bits) {
        return nth(bits, below(count(bits)));
    }

private:
    u64 state;
};

}  // namespace
