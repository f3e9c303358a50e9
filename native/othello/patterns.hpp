// The groups of cells that the evaluation looks at. Changing them means training every board again.
#pragma once

#include <vector>

#include "board.hpp"

namespace {

using Shape = std::vector<std::pair<int, int>>;

// Each shape at the top left corner. Cells that the board lacks are dropped later.
inline std::vector<Shape> shapes_of(int number, int side) {
    auto block = [](int width, int height, int top = 0) {
        Shape shape;
        for (int i = 0; i < width * height; ++i) shape.emplace_back(i % width, top + i / width);
        return shape;
    };
    auto slant = [](int length) {
        Shape shape;
        for (int i = 0; i < length; ++i) shape.emplace_back(i, length - 1 - i);
        return shape;
    };
    if (side == 4) return {block(4, 2), block(3, 3), slant(4)};
    if (side <= 8) {
        Shape edge = block(side, 1);
        edge.insert(edge.end(), {{1, 1}, {side - 2, 1}});
        std::vector<Shape> shapes = {edge, block(3, 3), block(side / 2 + 1, 2)};
        for (int row = 1; row < side / 2; ++row) shapes.push_back(block(side, 1, row));
        for (int length = side == 8 ? 4 : 3; length <= side; ++length) shapes.push_back(slant(length));
        return shapes;
    }
    Shape corner = block(3, 3), diagonal;
    if (number == OCTAGON) corner.insert(corner.end(), {{3, 0}, {3, 1}, {0, 3}, {1, 3}});
    for (int i = 0; i < 7; ++i) diagonal.emplace_back(i, i);
    std::vector<Shape> shapes = {corner, block(number == OCTAGON ? 5 : 4, 2), diagonal};
    for (int row = 0; row < 3; ++row) shapes.push_back(block(8, 1, row));
    for (int length = 4; length <= 8; ++length) shapes.push_back(slant(length));
    return shapes;
}

// Every copy of every shape, read as a number in balanced ternary: the mover's discs are 1, the other's -1.
// So a change of turn only negates them, and a move is a few vector additions.
template <class Bits>
struct alignas(32) Codes {
    static constexpr int size = Board<Bits>::narrow ? 48 : 64;
    std::int16_t of[size];
};

template <class Bits>
class Patterns {
public:
    static constexpr int size = Codes<Bits>::size;

    int centre[size] = {};       // where each copy's code 0 is in a table of weights; spare copies point at entry 0
    std::vector<int> fold = {0};  // from an entry of that table to its weight, which mirror images share
    int weights = 1;

    explicit Patterns(const Board<Bits>& board) : digits(Layout<Bits>::size, Codes<Bits>{}) {
        int copies = 0;
        for (const Shape& shape : shapes_of(board.number, board.side)) {
            std::vector<int> cells;
            for (auto [x, y] : shape)
                if (board.contains(x, y)) cells.push_back(board.at(x, y));
            std::vector<int> powers = {1};
            while (powers.size() <= cells.size()) powers.push_back(3 * powers.back());
            std::vector<Bits> seen;
            std::vector<int> mirror(powers);  // each cell's power in the shape's own mirror image, if it has one
            for (int symmetry = 0; symmetry < 8; ++symmetry) {
                Bits covered{};
                for (int cell : cells) covered |= board.bit(board.image(cell, symmetry));
                if (std::find(seen.begin(), seen.end(), covered) == seen.end()) {
                    seen.push_back(covered);
                    for (size_t i = 0; i < cells.size(); ++i)
                        digits[board.image(cells[i], symmetry)].of[copies] = std::int16_t(powers[i]);
                    centre[copies++] = int(fold.size()) + powers.back() / 2;
                } else if (covered == seen[0] && mirror == powers) {
                    for (size_t i = 0; i < cells.size(); ++i) {
                        auto twin = std::find(cells.begin(), cells.end(), board.image(cells[i], symmetry));
                        mirror[i] = powers[twin - cells.begin()];
                    }
                }
            }
            add_entries(powers.back(), mirror);
        }
    }

    Codes<Bits> codes(Discs<Bits> discs) const {
        Codes<Bits> codes{};
        while (discs.own) add(codes, take(discs.own), 1);
        while (discs.other) add(codes, take(discs.other), -1);
        return codes;
    }

    Codes<Bits> after(const Codes<Bits>& codes, int cell, Bits flipped) const {
        Codes<Bits> next = digits[take(flipped)];
        while (flipped) add(next, take(flipped), 1);
        for (int i = 0; i < size; ++i) next.of[i] = std::int16_t(-(codes.of[i] + digits[cell].of[i] + 2 * next.of[i]));
        return next;
    }

    static Codes<Bits> passed(Codes<Bits> codes) {
        for (std::int16_t& code : codes.of) code = std::int16_t(-code);
        return codes;
    }

private:
    std::vector<Codes<Bits>> digits;  // by cell

    void add(Codes<Bits>& codes, int cell, int sign) const {
        for (int i = 0; i < size; ++i) codes.of[i] = std::int16_t(codes.of[i] + sign * digits[cell].of[i]);
    }

    void add_entries(int entries, const std::vector<int>& mirror) {
        int first = int(fold.size());
        for (int entry = 0; entry < entries; ++entry) {
            int twin = 0;
            for (int rest = entry, i = 0; rest; rest /= 3, ++i) twin += rest % 3 * mirror[i];
            int weight = twin < entry ? fold[first + twin] : weights++;
            fold.push_back(weight);
        }
    }
};

}  // namespace
