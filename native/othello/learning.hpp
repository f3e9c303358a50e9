// The rules as a batch wants them. An action is `row * side + column`, and the last is the pass.
#pragma once

#include "../bytes.hpp"
#include "board.hpp"

namespace {

template <class Bits>
struct Learning {
    struct State {
        Discs<Bits> discs;
        Bits moves;
        bool to_move, over;
    };
    static constexpr int planes = 2;

    const Board<Bits>& board;
    bool anti;

    int area() const { return board.side * board.side; }
    int actions() const { return area() + 1; }

    State state(const Discs<Bits>& discs, bool to_move) const {
        Bits moves = board.moves(discs);
        return {discs, moves, to_move, !moves && !board.moves(discs.passed())};
    }

    bool allows(const State& game, int action) const {
        return action == area() ? !game.moves : has(game.moves, cell_of(action));
    }

    void play(State& game, int action) const {
        game = state(action == area() ? game.discs.passed() : game.discs.after(cell_of(action)), !game.to_move);
    }

    void legal(const State& game, std::uint8_t* out) const { *write(game.moves, out) = !game.moves && !game.over; }
    void observe(const State& game, std::uint8_t* out) const { write(game.discs.other, write(game.discs.own, out)); }
    double margin(const State& game) const { return (anti != game.to_move ? -1 : 1) * board.lead(game.discs); }

private:
    int cell_of(int action) const { return board.at(action % board.side, action / board.side); }

    std::uint8_t* write(const Bits set, std::uint8_t* out) const {
        const int side = board.side;
        if constexpr (Board<Bits>::narrow) {
            if (side == 8) return unpack(set, 64, out);
            for (int y = 0; y < side; ++y) out = unpack(set >> 8 * y, side, out);
        } else {
            for (int y = 0; y < side; ++y) out = unpack(set.word[board.at(0, y) / 64] >> board.at(0, y) % 64, side, out);
        }
        return out;
    }
};

}  // namespace
