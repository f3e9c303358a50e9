// The rules in bulk: perft and random games.
#pragma once

#include <memory>
#include <utility>

#include "team.hpp"

namespace {

// Positions side by side. One position is a long chain of dependent steps; many keep the processor busy.
template <class Bits, int CAPACITY>
struct alignas(32) Batch {
    Bits own[CAPACITY], other[CAPACITY], moves[CAPACITY];

    Discs<Bits> get(int i) const { return {own[i], other[i]}; }
    void set(int i, const Discs<Bits>& discs) { own[i] = discs.own, other[i] = discs.other; }
    void find_moves(const Board<Bits>& board, int size) { placements(own, other, board.cells, moves, size); }
};

// A level is counted once it has FULL positions, and has room for one more position's moves until then.
template <class Bits>
constexpr int FULL = Board<Bits>::narrow ? 256 : 16;
template <class Bits>
using Level = Batch<Bits, FULL<Bits> + Layout<Bits>::size>;

// A pass is a ply, and a finished game is one leaf at every later depth.
template <class Bits>
u64 leaves(const Board<Bits>& board, Level<Bits>* level, int size, int depth) {
    level->find_moves(board, size);
    u64 total = 0;
    if (depth == 1) {
        for (int i = 0; i < size; ++i) total += std::max(count(level->moves[i]), 1);
        return total;
    }
    Level<Bits>* next = level + 1;
    int waiting = 0;
    for (int i = 0; i < size; ++i) {
        Discs<Bits> discs = level->get(i);
        Bits moves = level->moves[i];
        if (!moves) next->set(waiting++, discs.passed());
        while (moves) next->set(waiting++, discs.after(take(moves)));
        if (waiting >= FULL<Bits> || i + 1 == size) total += leaves(board, next, std::exchange(waiting, 0), depth - 1);
    }
    return total;
}

template <class Bits>
u64 perft(Worker& worker, const Board<Bits>& board, Discs<Bits> discs, int depth) {
    if (depth == 0 || board.over(discs)) return 1;
    if (constexpr int BATCHED = Board<Bits>::narrow ? 5 : 4; depth <= BATCHED) {
        std::unique_ptr<Level<Bits>[]> levels(new Level<Bits>[BATCHED]);
        levels[0].set(0, discs);
        return leaves(board, levels.get(), 1, depth);
    }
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

// The first mover's lead in each of `games` games of uniformly random moves. Game i depends only on `seed + i`.
template <class Bits>
void playouts(const Board<Bits>& board, Discs<Bits> start, u64 seed, int* leads, int games) {
    constexpr int ABREAST = 16;
    Batch<Bits, ABREAST> batch;
    struct {
        Random random{0};
        int number, sign;
    } lanes[ABREAST];
    int begun = 0, size = 0;
    while (begun < games || size) {
        for (; size < ABREAST && begun < games; ++size, ++begun) {
            batch.set(size, start);
            lanes[size] = {Random(seed + begun), begun, 1};
        }
        batch.find_moves(board, size);
        int cells[ABREAST];
        for (int i = 0; i < size; ++i) cells[i] = batch.moves[i] ? lanes[i].random.among(batch.moves[i]) : PASS;
        for (int i = size - 1; i >= 0; --i) {
            Discs<Bits> discs = batch.get(i);
            if (cells[i] != PASS || board.moves(discs.passed())) {
                batch.set(i, cells[i] != PASS ? discs.after(cells[i]) : discs.passed());
                lanes[i].sign = -lanes[i].sign;
            } else {
                leads[lanes[i].number] = lanes[i].sign * board.lead(discs);
                batch.set(i, batch.get(--size));
                lanes[i] = lanes[size];
            }
        }
    }
}

}  // namespace
