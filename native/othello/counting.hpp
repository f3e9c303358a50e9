// The rules in bulk: perft and random games.
#pragma once

#include "team.hpp"

namespace {

// A pass is a ply, and a finished game is one leaf at every later depth.
template <class Bits>
u64 leaves(const Bits& cells, Discs<Bits> discs, int depth) {
    Bits moves = placements(discs.own, discs.other, cells);
    if (depth == 1) return std::max(count(moves), 1);
    if (!moves) return placements(discs.other, discs.own, cells) ? leaves(cells, discs.passed(), depth - 1) : 1;
    u64 total = 0;
    if (depth > 2) {
        while (moves) total += leaves(cells, discs.after(take(moves)), depth - 1);
        return total;
    }
    do {
        Discs<Bits> next = discs.after(take(moves));
        total += std::max(count(placements(next.own, next.other, cells)), 1);
    } while (moves);
    return total;
}

template <class Bits>
u64 perft(Worker& worker, const Board<Bits>& board, Discs<Bits> discs, int depth) {
    if (depth == 0 || board.over(discs)) return 1;
    if (depth <= 5) return leaves(board.cells, discs, depth);
    worker.team->check(worker);
    MoveList<Bits> moves;
    for (Bits rest = board.moves(discs); rest;) moves.add(take(rest), 0);
    if (!moves.size) return perft(worker, board, discs.passed(), depth - 1);
    std::atomic<u64> total = 0;
    first_above(worker, moves, 0, {}, 0, depth, [&](Worker& helper, int cell) {
        total += perft(helper, board, discs.after(cell), depth - 1);
        return 0;
    });
    return total;
}

// The first mover's lead after uniformly random moves to the end.
template <class Bits>
int playout(const Board<Bits>& board, Discs<Bits> discs, Random& random) {
    for (int sign = 1;; sign = -sign) {
        if (Bits moves = board.moves(discs))
            discs = discs.after(random.among(moves));
        else if (board.moves(discs.passed()))
            discs = discs.passed();
        else
            return sign * board.lead(discs);
    }
}

}  // namespace
