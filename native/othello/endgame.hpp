// The exact solver. Margins are even and `alpha` is odd, so every search asks only: is the margin above alpha?
// The answer is a bound on the margin, on the side of alpha where the margin lies.
#pragma once

#include "midgame.hpp"

namespace {

template <class Bits>
class Endgame {
public:
    Table table;

    Endgame(Midgame<Bits>& midgame, int table_bits)
        : table(table_bits), midgame(midgame), board(midgame.board), sign(midgame.evaluation.sign),
          stability(narrow_cells()) {}

    int test(Worker& worker, const Discs<Bits>& discs, int alpha) {
        Bits empty = board.empty(discs), odd{};
        for (Bits rest = empty; rest;) odd ^= board.quadrant[take(rest)];
        int empties = count(empty);
        if (empties >= SORTED_FROM) return sorted(worker, discs, board.moves(discs), alpha, empties, odd);
        return unsorted(worker, discs, alpha, empties, odd);
    }

private:
    static constexpr int SORTED_FROM = 7, HASHED_FROM = 8, EVALUATED_FROM = 12, SHARED_FROM = 13;

    Midgame<Bits>& midgame;
    const Board<Bits>& board;
    const int sign;
    const Stability stability;

    Narrow narrow_cells() const {
        if constexpr (Board<Bits>::narrow) return board.cells;
        return 0;
    }

    // The most that the other side's stable discs leave to the mover, where that is likely to settle the question.
    int ceiling(const Discs<Bits>& discs, int alpha, int empties) const {
        if constexpr (Board<Bits>::narrow)
            if (sign > 0 && alpha > 2 * empties - 12 && board.size - 2 * count(discs.other) < alpha)
                return board.size - 2 * count(stability.of(discs.other, discs.own));
        return board.size;
    }

    int last(Worker& worker, const Discs<Bits>& discs, int cell) const {
        ++worker.nodes;
        int lead = 2 * count(discs.own) - board.size;  // if the cell went to the other side
        if (int gained = count(flips(discs.own, discs.other, cell))) return sign * (lead + 2 + 2 * gained);
        if (int lost = count(flips(discs.other, discs.own, cell))) return sign * (lead - 2 * lost);
        return sign * (lead >= 0 ? lead + 2 : lead);
    }

    // With so few cells left, trying each is quicker than finding the moves. `odd` is the quadrants with an odd
    // number of empty cells, where moving first tends to get the last move too.
    template <int EMPTIES>
    int few(Worker& worker, const Discs<Bits>& discs, int alpha, const Bits& odd, bool passed = false) const {
        ++worker.nodes;
        Bits empty = board.empty(discs);
        int best = -INFINITE_SCORE;
        if constexpr (EMPTIES == 2) {
            int a = take(empty), b = lowest(empty);
            if (Bits flipped = flips(discs.own, discs.other, a)) best = -last(worker, discs.after(a, flipped), b);
            if (best > alpha) return best;
            if (Bits flipped = flips(discs.own, discs.other, b))
                best = std::max(best, -last(worker, discs.after(b, flipped), a));
        } else {
            Bits moves = EMPTIES == 3 ? empty & around(discs.other) : board.moves(discs);
            for (Bits group : {moves & odd, moves & ~odd})
                while (group) {
                    int cell = take(group);
                    Bits flipped = flips(discs.own, discs.other, cell);
                    if (EMPTIES == 3 && !flipped) continue;
                    Discs<Bits> next = discs.after(cell, flipped);
                    int score = -few<EMPTIES - 1>(worker, next, -alpha, odd ^ board.quadrant[cell]);
                    if (score > alpha) return score;
                    best = std::max(best, score);
                }
        }
        if (best != -INFINITE_SCORE) return best;
        return passed ? sign * board.lead(discs) : -few<EMPTIES>(worker, discs.passed(), -alpha, odd, true);
    }

    int unsorted(Worker& worker, const Discs<Bits>& discs, int alpha, int empties, const Bits& odd) const {
        if (empties >= 4)
            if (int most = ceiling(discs, alpha, empties); most < alpha) return most;
        switch (empties) {
            case 0: return sign * board.lead(discs);
            case 1: return last(worker, discs, lowest(board.empty(discs)));
            case 2: return few<2>(worker, discs, alpha, odd);
            case 3: return few<3>(worker, discs, alpha, odd);
            case 4: return few<4>(worker, discs, alpha, odd);
        }
        ++worker.nodes;
        Bits moves = board.moves(discs);
        if (!moves) {
            if (!board.moves(discs.passed())) return sign * board.lead(discs);
            return -unsorted(worker, discs.passed(), -alpha, empties, odd);
        }
        int best = -INFINITE_SCORE;
        Bits good = sign > 0 ? board.corners : ~board.corners;
        for (Bits group : {moves & odd & good, moves & odd & ~good, moves & ~odd & good, moves & ~odd & ~good})
            while (group) {
                int cell = take(group);
                int score = -unsorted(worker, discs.after(cell), -alpha, empties - 1, odd ^ board.quadrant[cell]);
                if (score > alpha) return score;
                best = std::max(best, score);
            }
        return best;
    }

    int sorted(Worker& worker, const Discs<Bits>& discs, Bits moves, int alpha, int empties, const Bits& odd) {
        ++worker.nodes;
        if (int most = ceiling(discs, alpha, empties); most < alpha) return most;
        if (!moves) {
            Bits replies = board.moves(discs.passed());
            return replies ? -sorted(worker, discs.passed(), replies, -alpha, empties, odd) : sign * board.lead(discs);
        }
        auto try_move = [&](Worker& helper, int cell) {
            Discs<Bits> next = discs.after(cell);
            Bits next_odd = odd ^ board.quadrant[cell];
            if (empties == SORTED_FROM) return -unsorted(helper, next, -alpha, empties - 1, next_odd);
            return -sorted(helper, next, board.moves(next), -alpha, empties - 1, next_odd);
        };
        MoveList<Bits> list;
        if (empties < HASHED_FROM) {
            rank_by_replies(list, discs, moves, odd, false);
            int best = -INFINITE_SCORE;
            for (int i = 0; i < list.size && best < alpha; ++i) best = std::max(best, try_move(worker, list.pick(i)));
            return best;
        }

        worker.poll();
        Key key = key_of(discs);
        Known known = table.find(key);
        if (known.lower > alpha) return known.lower;
        if (known.upper < alpha) return known.upper;
        Best best;
        bool hinted = known.cell != PASS && has(moves, known.cell);
        if (hinted) {
            best = {try_move(worker, known.cell), known.cell};
            moves ^= board.bit(known.cell);
        }
        if (best.score < alpha && moves) {
            if (empties < EVALUATED_FROM)
                rank_by_replies(list, discs, moves, odd, empties > HASHED_FROM);
            else if (Best cut = rank_by_search(worker, list, discs, moves, alpha); cut.score > alpha)
                best = cut, list.size = 0;
            int serial = empties < SHARED_FROM ? NEVER_SHARE : !hinted;
            best = first_above(worker, list, alpha, best, serial, empties, try_move);
        }
        if (worker.aborted()) return 0;
        table.keep(key, empties, alpha, alpha, best);
        return best.score;
    }

    int weighted(const Bits& replies) const { return count(replies) + (sign > 0 ? count(replies & board.corners) : 0); }

    // Fastest first: the fewer replies a move leaves, the smaller its proof.
    void rank_by_replies(MoveList<Bits>& list, const Discs<Bits>& discs, Bits moves, Bits odd, bool hashed) const {
        while (moves) {
            int cell = take(moves);
            Discs<Bits> next = discs.after(cell);
            if (hashed) table.prefetch(key_of(next));
            int rank = -8 * weighted(board.moves(next)) - count(around(next.other) & board.empty(next));
            list.add(cell, rank + 4 * has(odd, cell) + 6 * sign * has(board.corners, cell));
        }
    }

    // Returns early with a move that the table already knows to be above alpha.
    Best rank_by_search(Worker& worker, MoveList<Bits>& list, const Discs<Bits>& discs, Bits moves, int alpha) {
        Key keys[Board<Bits>::narrow ? 64 : 1];
        if constexpr (Board<Bits>::narrow)
            for (Bits rest = moves; rest;) {
                int cell = take(rest);
                table.prefetch(keys[cell] = key_of(discs.after(cell)));
            }
        Node<Bits> node = midgame.node_of(discs);
        int depth = std::clamp((node.empties - (board.size < 64 ? 16 : 13)) / 2, 0, 8);
        int floor = DISC * (alpha - 12), roof = DISC * (alpha + 16);
        while (moves) {
            int cell = take(moves);
            Node<Bits> next = midgame.after(node, cell);
            int score = -midgame.search(worker, next, depth, -roof, -floor);
            if constexpr (Board<Bits>::narrow)
                if (int least = -table.find(keys[cell]).upper; least > alpha) return {least, cell};
            list.add(cell, score - DISC * weighted(board.moves(next.discs)));
        }
        return {};
    }
};

}  // namespace
