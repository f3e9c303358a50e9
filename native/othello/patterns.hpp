// The groups of cells that the evaluation looks at. Changing them means training every board again.
#pragma once

#include <vector>

#include "board.hpp"

namespace {

constexpr int VIEWS = 8;  // the board is looked at from each corner, along each of its two edges

#ifdef PLYHALL_AVX2
constexpr int VECTOR_BYTES = 32;
#else
constexpr int VECTOR_BYTES = 16;
#endif

using Shape = std::vector<std::pair<int, int>>;

template <class Bits>
constexpr int SHAPES = Board<Bits>::narrow ? 10 : 12;

// As seen from the top left corner, along the top edge. Cells that the board lacks are dropped later.
inline std::vector<Shape> shapes_of(int number, int side) {
    auto block = [](int width, int height, int left = 0, int top = 0) {
        Shape shape;
        for (int i = 0; i < width * height; ++i) shape.emplace_back(left + i % width, top + i / width);
        return shape;
    };
    auto diagonal = [](int length, int left) {
        Shape shape;
        for (int i = 0; i < length; ++i) shape.emplace_back(left + i, i);
        return shape;
    };
    auto slant = [](int length) {
        Shape shape;
        for (int i = 0; i < length; ++i) shape.emplace_back(i, length - 1 - i);
        return shape;
    };
    auto joined = [](Shape one, const Shape& other) {
        one.insert(one.end(), other.begin(), other.end());
        return one;
    };
    if (side <= 8)
        return {block(8, 1), block(8, 1, 0, 1), block(8, 1, 0, 2), block(8, 1, 0, 3), block(3, 3), block(4, 2, 1, 0),
                diagonal(8, 0), diagonal(7, 1), diagonal(6, 2), joined(slant(4), slant(5))};
    const bool cut = number == OCTAGON;
    return {block(8, 1, cut, 0), block(8, 1, cut, 1), block(8, 1, 0, 2), block(8, 1, 0, 3),
            cut ? joined(block(3, 3), {{3, 0}, {3, 1}, {1, 3}}) : block(3, 3),
            block(4, 2, 2, 0), block(4, 2, 1, 2), diagonal(8, 0), diagonal(7, 1), diagonal(7, 2),
            joined(slant(4), slant(5)), slant(7)};
}

// Every shape in every view, read as a number in balanced ternary: the mover's discs are 1, the other's -1.
// So a change of turn only negates them, and a move is a few vector additions.
template <class Bits>
struct alignas(32) Codes {
    static constexpr int size = SHAPES<Bits> * VIEWS;
    std::int16_t of[size];  // by shape, then by view
};

// Which cells of a view's corner a side can play on, as a number in binary. No group of cells can tell that.
struct alignas(16) Access {
    std::uint16_t of[VIEWS];
};

// Each state of each shape has a row in the network's first layer, and so has each side's access.
template <class Bits>
class Patterns {
public:
    static constexpr int size = Codes<Bits>::size;

    int centre[SHAPES<Bits>] = {};  // the row of each shape's code 0
    int first_access[2] = {};
    int rows = 0;

    explicit Patterns(const Board<Bits>& board) : digits(Layout<Bits>::size, Codes<Bits>{}), by_byte(256 * BYTES) {
        std::vector<Shape> shapes = shapes_of(board.number, board.side);
        for (int shape = 0; shape < SHAPES<Bits>; ++shape) {
            int power = 1;
            for (auto [x, y] : shapes[shape]) {
                if (!board.contains(x, y)) continue;
                for (int view = 0; view < VIEWS; ++view)
                    digits[board.image(board.at(x, y), view)].of[shape * VIEWS + view] = std::int16_t(power);
                power *= 3;
            }
            centre[shape] = rows + power / 2;
            rows += power;
        }
        int power = 1;
        for (auto [x, y] : Shape{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {1, 1}, {2, 1}, {3, 1}, {2, 2}, {3, 2}, {0, 1}}) {
            if (board.number == OCTAGON) x += y < 2 ? 2 - y : 0;
            if (!board.contains(x, y)) continue;
            for (int view = 0; view < VIEWS; ++view) {
                int cell = board.image(board.at(x, y), view);
                if (!std::count(used_bytes.begin(), used_bytes.end(), cell / 8)) used_bytes.push_back(cell / 8);
                for (int byte = 0; byte < 256; ++byte)
                    if (byte >> cell % 8 & 1) by_byte[byte * BYTES + cell / 8].of[view] |= std::uint16_t(power);
            }
            power *= 2;
        }
        for (int& first : first_access) first = rows, rows += power;
    }

    Codes<Bits> codes(Discs<Bits> discs) const {
        Sum sum;
        for_each(discs.other, [&](int cell) { sum.add(digits[cell]); });
        sum.times(-1);
        for_each(discs.own, [&](int cell) { sum.add(digits[cell]); });
        return sum.codes();
    }

    Codes<Bits> after(const Codes<Bits>& codes, int cell, const Bits& flipped) const {
        Sum sum;
        for_each(flipped, [&](int each) { sum.add(digits[each]); });
        sum.times(2), sum.add(codes), sum.add(digits[cell]), sum.times(-1);
        return sum.codes();
    }

    static Codes<Bits> passed(Codes<Bits> codes) {
        for (std::int16_t& code : codes.of) code = std::int16_t(-code);
        return codes;
    }

    Access access(const Bits& moves) const {
        auto words = std::bit_cast<std::array<u64, BYTES / 8>>(moves);
        Access found{};
        auto add = [&](int place) {
#ifdef PLYHALL_AVX2
            int byte = Board<Bits>::narrow ? words[0] >> 8 * place & 255 :
                reinterpret_cast<const std::uint8_t*>(&moves)[place];
            *reinterpret_cast<__m128i*>(&found) |= *reinterpret_cast<const __m128i*>(&by_byte[byte * BYTES + place]);
#else
            const Access part = by_byte[(words[place / 8] >> place % 8 * 8 & 255) * BYTES + place];
            for (int view = 0; view < VIEWS; ++view) found.of[view] |= part.of[view];
#endif
        };
        if constexpr (Board<Bits>::narrow)
            for (int place = 0; place < BYTES; ++place) add(place);
        else
            for (int place : used_bytes) add(place);
        return found;
    }

private:
    static constexpr int BYTES = sizeof(Bits);

    // Codes in a form that stays in registers.
    struct Sum {
#ifdef __GNUC__
        typedef std::int16_t Part __attribute__((vector_size(VECTOR_BYTES), may_alias));
#else
        using Part = std::int16_t;
#endif
        static constexpr int PARTS = sizeof(Codes<Bits>) / sizeof(Part);
        Part parts[PARTS];

        HOT Sum() {
            for (Part& part : parts) part = Part{};
        }
        HOT void add(const Codes<Bits>& codes) {
            for (int i = 0; i < PARTS; ++i) parts[i] += reinterpret_cast<const Part*>(codes.of)[i];
        }
        HOT void times(std::int16_t factor) {
            for (Part& part : parts) part *= factor;
        }

        HOT Codes<Bits> codes() const {
            Codes<Bits> codes;
            for (int i = 0; i < PARTS; ++i) reinterpret_cast<Part*>(codes.of)[i] = parts[i];
            return codes;
        }
    };

    std::vector<Codes<Bits>> digits;  // by cell
    std::vector<Access> by_byte;      // by the value of a byte in a set of cells, then by its place
    std::vector<int> used_bytes;

    template <class Visit>
    HOT static void for_each(const Bits& cells, Visit visit) {
        auto words = std::bit_cast<std::array<u64, BYTES / 8>>(cells);
        for (int i = 0; i < BYTES / 8; ++i)
            for (u64 rest = words[i]; rest;) visit(64 * i + take(rest));
    }
};

}  // namespace
