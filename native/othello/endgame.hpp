// The solver. Margins are even and `alpha` is odd, so every search asks only: is the margin above alpha?
// The answer is a bound on the margin, on the side of alpha where the margin lies.
#pragma once

#include "midgame.hpp"

namespace {

// Below this level, the solver takes the midgame search's word for lines that look clearly won or lost.
constexpr int EXACT = 3;

// SIGN is -1 in anti games.
template <class Bits, int SIGN>
class Endgame {
public:
    int level = EXACT;  // set only between searches

    Endgame(Midgame<Bits>& midgame, Table& table)
        : table(table), midgame(midgame), board(midgame.board), stability(narrow_cells()) {}

    int test(Worker& worker, const Discs<Bits>& discs, int alpha) {
        Bits empty = board.empty(discs), odd{};
        for (Bits rest = empty; rest;) odd ^= board.quadrant[take(rest)];
        int empties = count(empty);
        if (empties >= DEEP_FROM) return deep(worker, midgame.node_of(discs), alpha, odd);
        if (empties >= SORTED_FROM) return sorted(worker, discs, board.moves(discs), alpha, empties, odd);
        switch (empties) {
            case 0: return SIGN * board.lead(discs);
            case 1: return last(worker, discs, alpha, lowest(empty));
            case 2: return few<2>(worker, discs, alpha, empty, odd);
            case 3: return few<3>(worker, discs, alpha, empty, odd);
            case 4: return few<4>(worker, discs, alpha, empty, odd);
            default: return few<5>(worker, discs, alpha, empty, odd);
        }
    }

    int hint(const Discs<Bits>& discs) const { return table.find(key_of(discs)).cell; }

private:
    static constexpr int SORTED_FROM = 6, HASHED_FROM = 7, DEEP_FROM = 11, SHARED_FROM = 13;
    static constexpr float CAUTION[EXACT] = {0.7f, 1.3f, 2.1f};  // in standard errors, by level

    Table& table;
    Midgame<Bits>& midgame;
    const Board<Bits>& board;
    const Stability stability;

    Narrow narrow_cells() const {
        if constexpr (Board<Bits>::narrow) return board.cells;
        return 0;
    }

    // The table's measure of a search. Those of one position differ only in their level.
    int depth_of(int empties) const { return 4 * std::min(empties, 63) + (empties < DEEP_FROM ? EXACT : level); }

    // The most that the other side's stable discs leave to the mover, where that is likely to settle the question.
    HOT int ceiling(const Discs<Bits>& discs, int alpha, int empties) const {
        if constexpr (Board<Bits>::narrow && SIGN > 0)
            if (alpha > 2 * empties - 6 && board.size - 2 * count(discs.other) < alpha)
                return board.size - 2 * count(stability.of(discs.other, discs.own));
        return board.size;
    }

    HOT int last(Worker& worker, const Discs<Bits>& discs, int alpha, int cell) const {
        ++worker.nodes;
        int lead = 2 * count(discs.own) - board.size;  // if the cell went to the other side
        if (int gained = last_flips(discs.own, discs.other, cell)) return SIGN * (lead + 2 + 2 * gained);
        int unplayed = SIGN * (lead >= 0 ? lead + 2 : lead);
        if (SIGN > 0 ? unplayed < alpha : unplayed > alpha) return unplayed;
        int lost = last_flips(discs.other, discs.own, cell);
        return lost ? SIGN * (lead - 2 * lost) : unplayed;
    }

    int two(Worker& worker, Discs<Bits> discs, int alpha, int a, int b) const {
        ++worker.nodes;
        Bits by_a = flips(discs.own, discs.other, a), by_b = flips(discs.own, discs.other, b);
        if (by_a) {
            int score = -last(worker, discs.after(a, by_a), -alpha, b);
            return score > alpha || !by_b ? score : std::max(score, -last(worker, discs.after(b, by_b), -alpha, a));
        }
        if (by_b) return -last(worker, discs.after(b, by_b), -alpha, a);
        by_a = flips(discs.other, discs.own, a), by_b = flips(discs.other, discs.own, b);
        if (by_a) {
            int score = last(worker, discs.passed().after(a, by_a), alpha, b);
            return score < alpha || !by_b ? score :
                std::min(score, last(worker, discs.passed().after(b, by_b), alpha, a));
        }
        return by_b ? last(worker, discs.passed().after(b, by_b), alpha, a) : SIGN * board.lead(discs);
    }

    // With so few cells left, sorting does not pay. `odd` is the quadrants with an odd number of empty cells, where
    // moving first tends to get the last move too.
    template <int EMPTIES>
    int few(Worker& worker, Discs<Bits> discs, int alpha, Bits empty, Bits odd, bool passed = false) const {
        if constexpr (EMPTIES == 2) {
            int a = take(empty);
            return two(worker, discs, alpha, a, lowest(empty));
        } else {
            ++worker.nodes;
            if (EMPTIES >= 5)
                if (int most = ceiling(discs, alpha, EMPTIES); most < alpha) return most;
            int best = -INFINITE_SCORE;
            for (Bits moves = board.moves(discs); moves;) {
                Bits first = moves & odd;
                first = first ? first : moves;
                if (EMPTIES >= 5) {
                    Bits good = first & (SIGN > 0 ? board.corners : ~board.corners);
                    first = good ? good : first;
                }
                int cell = lowest(first);
                moves ^= board.bit(cell);
                Bits rest = empty ^ board.bit(cell);
                int score = -few<EMPTIES - 1>(worker, discs.after(cell), -alpha, rest, odd ^ board.quadrant[cell]);
                if (score > alpha) return score;
                best = std::max(best, score);
            }
            if (best != -INFINITE_SCORE) return best;
            return passed ? SIGN * board.lead(discs) : -few<EMPTIES>(worker, discs.passed(), -alpha, empty, odd, true);
        }
    }

    int weighted(const Bits& replies) const { return count(replies) + (SIGN > 0 ? count(replies & board.corners) : 0); }

    // Fastest first: the fewer replies a move leaves, the smaller its proof.
    int sorted(Worker& worker, Discs<Bits> discs, Bits moves, int alpha, int empties, Bits odd) {
        ++worker.nodes;
        if (!moves) {
            Bits replies = board.moves(discs.passed());
            return replies ? -sorted(worker, discs.passed(), replies, -alpha, empties, odd) : SIGN * board.lead(discs);
        }
        if (int most = ceiling(discs, alpha, empties); most < alpha) return most;
        const bool hashed = empties >= HASHED_FROM;
        Key key{};
        int hint = PASS;
        if (hashed) {
            Known known = table.find(key = key_of(discs));
            if (known.lower > alpha) return known.lower;
            if (known.upper < alpha) return known.upper;
            hint = known.cell;
        }
        struct {
            Discs<Bits> discs;
            Bits replies;
            int cell;
        } children[DEEP_FROM];
        MoveList<Bits> list;
        do {
            int cell = take(moves);
            Discs<Bits> next = discs.after(cell);
            Bits replies = board.moves(next);
            if (empties > HASHED_FROM) table.fetch(key_of(next));
            int rank = -8 * weighted(replies) + 256 * (cell == hint);
            children[list.size] = {next, replies, cell};
            list.add(list.size, rank + 4 * has(odd, cell) + 6 * SIGN * has(board.corners, cell));
        } while (moves);
        Best best;
        for (int i = 0; i < list.size && best.score < alpha; ++i) {
            auto& [next, replies, cell] = children[list.pick(i)];
            Bits next_odd = odd ^ board.quadrant[cell];
            int score = empties > SORTED_FROM ? -sorted(worker, next, replies, -alpha, empties - 1, next_odd)
                                              : -few<SORTED_FROM - 1>(worker, next, -alpha, board.empty(next),
                                                  next_odd);
            if (score > best.score) best = {score, cell};
        }
        if (hashed) table.keep(key, depth_of(empties), alpha, alpha, best);
        return best.score;
    }

    // Here the evaluation sorts the moves, and threads share them.
    int deep(Worker& worker, const Node<Bits>& node, int alpha, const Bits& odd) {
        const Discs<Bits>& discs = node.discs;
        const int empties = node.empties;
        ++worker.nodes;
        if (!node.moves) {
            Node<Bits> passed = midgame.passed(node);
            return passed.moves ? -deep(worker, passed, -alpha, odd) : SIGN * board.lead(discs);
        }
        if (int most = ceiling(discs, alpha, empties); most < alpha) return most;
        worker.poll();
        Key key = key_of(discs);
        Known known = table.find(key);
        if (known.depth >= depth_of(empties)) {
            if (known.lower > alpha) return known.lower;
            if (known.upper < alpha) return known.upper;
        }
        if (level < EXACT)
            if (int side = probable_side(worker, node, alpha)) return alpha + side;

        auto try_move = [&](Worker& helper, int cell) {
            Bits next_odd = odd ^ board.quadrant[cell];
            if (empties > DEEP_FROM) return -deep(helper, midgame.after(node, cell), -alpha, next_odd);
            Discs<Bits> next = discs.after(cell);
            return -sorted(helper, next, board.moves(next), -alpha, empties - 1, next_odd);
        };
        Best best;
        Bits moves = node.moves;
        bool hinted = known.cell != PASS && has(moves, known.cell);
        if (hinted) {
            best = {try_move(worker, known.cell), known.cell};
            moves ^= board.bit(known.cell);
        }
        if (best.score < alpha && moves) {
            MoveList<Bits> list;
            if (Best cut = rank(worker, list, node, moves, alpha); cut.score > alpha)
                best = cut;
            else
                best = first_above(worker, list, alpha, best, empties < SHARED_FROM ? NEVER_SHARE : !hinted, empties,
                                   try_move);
        }
        if (worker.aborted()) return 0;
        table.keep(key, depth_of(empties), alpha, alpha, best);
        return best.score;
    }

    int probable_side(Worker& worker, const Node<Bits>& node, int alpha) {
        int estimate = midgame.guess(worker, node), shallow = std::clamp((node.empties - 11) / 2, 0, 12);
        auto side_by = [&](int depth, float caution) {
            int margin = int(caution * midgame.error(node.empties, depth, node.empties));
            return midgame.side_beyond(worker, node, depth, DISC * alpha, margin, estimate);
        };
        if (int side = side_by(0, CAUTION[level] + (shallow ? 0.8f : 0))) return side;
        return shallow ? side_by(shallow, CAUTION[level]) : 0;
    }

    // Returns early with a move that the table already knows to be above alpha.
    Best rank(Worker& worker, MoveList<Bits>& list, const Node<Bits>& node, Bits moves, int alpha) {
        if (count(moves) == 1) return list.add(lowest(moves), 0), Best{};
        int depth = std::clamp((node.empties - (board.size < 64 ? 16 : 14)) * 2 / 3, 0, 10);
        int floor = DISC * (alpha - 12), roof = DISC * (alpha + 16);
        while (moves) {
            int cell = take(moves);
            Node<Bits> next = midgame.after(node, cell);
            Key key = key_of(next.discs);
            table.fetch(key);
            int score = -midgame.search(worker, next, depth, -roof, -floor);
            Known known = table.find(key);
            if (known.depth >= depth_of(next.empties) && -known.upper > alpha) return {-known.upper, cell};
            // Once a move is likely to be good enough, it matters more how quickly that is proved.
            if (int enough = DISC * (alpha + 4); score > enough) score = enough + (score - enough) / 3;
            list.add(cell, score - 7 * DISC / 4 * weighted(next.moves));
        }
        return {};
    }
};

}  // namespace
