// The canonical key of each position of a game, as Python's `canonical_form` gives it. For the explorer's index.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace trail {
namespace {

namespace nb = nanobind;

constexpr int MAX_SIDE = 14, PASS_CODE = 255, SYMMETRIES = 8;

// The board under every symmetry, with two bits for each cell: 0 if empty, or else its owner's seat and 1.
class Images {
  public:
    explicit Images(int side) : side(side), bytes(side * side / 4) {}

    int at(int x, int y) const {
        if (x < 0 || y < 0 || x >= side || y >= side) return 0;
        int cell = y * side + x;
        return images[0][cell / 4] >> shift(cell) & 3;
    }

    void put(int x, int y, int disc) {
        int change = at(x, y) ^ disc;
        for (int symmetry = 0; symmetry < SYMMETRIES; ++symmetry) {
            int cell = moved(x, y, symmetry, side);
            images[symmetry][cell / 4] ^= std::uint8_t(change << shift(cell));
        }
    }

    // False if the disc would flip nothing.
    bool play(int x, int y, int disc) {
        bool has_flipped = false;
        for (int dy = -1; dy <= 1; ++dy)
            for (int dx = -1; dx <= 1; ++dx) {
                int run = 1;
                while (at(x + run * dx, y + run * dy) == 3 - disc) ++run;
                if (run == 1 || at(x + run * dx, y + run * dy) != disc) continue;
                while (--run) put(x + run * dx, y + run * dy, disc);
                has_flipped = true;
            }
        put(x, y, disc);
        return has_flipped;
    }

    int least() const {
        int found = 0;
        for (int symmetry = 1; symmetry < SYMMETRIES; ++symmetry)
            if (std::memcmp(images[symmetry].data(), images[found].data(), bytes) < 0) found = symmetry;
        return found;
    }

    nb::bytes key(int symmetry, int seat) const {
        auto key = images[symmetry];
        key[bytes] = std::uint8_t(seat);
        return nb::bytes(key.data(), bytes + 1);
    }

    int moved(int x, int y, int symmetry, int stride) const {
        if (symmetry & 1) x = side - 1 - x;
        if (symmetry & 2) y = side - 1 - y;
        return symmetry & 4 ? x * stride + y : y * stride + x;
    }

  private:
    static int shift(int cell) { return 6 - 2 * (cell % 4); }

    int side;
    size_t bytes;
    std::array<std::array<std::uint8_t, MAX_SIDE * MAX_SIDE / 4 + 1>, SYMMETRIES> images{};
};

// The keys, and each move's cell on its key's board; None unless the seats take turns and every disc flips.
inline nb::object steps(int side, nb::bytes own, nb::bytes other, int seat, nb::bytes moves, nb::bytes seats) {
    if (side < 4 || side > MAX_SIDE || side % 2 || own.size() != 32 || other.size() != 32 || seat < 0 || seat > 1 ||
        seats.size() != moves.size())
        throw std::invalid_argument("that is no game");
    Images board(side);
    int stride = side + 1;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) {
            int index = y * stride + x;
            if (own.c_str()[index / 8] >> index % 8 & 1) board.put(x, y, 1 + seat);
            if (other.c_str()[index / 8] >> index % 8 & 1) board.put(x, y, 2 - seat);
        }
    nb::list keys, cells;
    for (size_t ply = 0;; ++ply, seat = 1 - seat) {
        int symmetry = board.least();
        keys.append(board.key(symmetry, seat));
        if (ply == moves.size()) return nb::make_tuple(keys, cells);
        int index = std::uint8_t(moves.c_str()[ply]), x = index % stride, y = index / stride;
        if (seats.c_str()[ply] != seat) return nb::none();
        if (index != PASS_CODE && (x >= side || y >= side || board.at(x, y) || !board.play(x, y, 1 + seat)))
            return nb::none();
        cells.append(index == PASS_CODE ? index : board.moved(x, y, symmetry, stride));
    }
}

}  // namespace
}  // namespace trail
