// Principal variation search to a fixed depth, with ProbCut. A pass costs no depth.
#pragma once

#include "evaluation.hpp"
#include "table.hpp"

namespace {

template <class Bits>
struct Node {
    Codes<Bits> codes;
    Discs<Bits> discs;
    int empties;
};

template <class Bits>
class Midgame {
public:
    const Evaluation<Bits>& evaluation;
    const Board<Bits>& board;
    Table table;

    Midgame(const Evaluation<Bits>& evaluation, int table_bits)
        : evaluation(evaluation), board(evaluation.board), table(table_bits), doubt(DISC * board.side / 8) {}

    Node<Bits> node_of(const Discs<Bits>& discs) const {
        return {evaluation.patterns.codes(discs), discs, count(board.empty(discs))};
    }

    Node<Bits> after(const Node<Bits>& node, int cell) const {
        Bits flipped = flips(node.discs.own, node.discs.other, cell);
        return {evaluation.patterns.after(node.codes, cell, flipped), node.discs.after(cell, flipped),
                node.empties - 1};
    }

    int guess(Worker& worker, const Node<Bits>& node) const {
        ++worker.nodes;
        return evaluation.score(node.discs, node.codes, node.empties);
    }

    int search(Worker& worker, const Node<Bits>& node, int depth, int alpha, int beta) {
        if (depth == 0) return guess(worker, node);
        ++worker.nodes;
        Bits moves = board.moves(node.discs);
        if (!moves) {
            if (!board.moves(node.discs.passed())) return DISC * evaluation.final_margin(node.discs);
            Node<Bits> passed{evaluation.patterns.passed(node.codes), node.discs.passed(), node.empties};
            return -search(worker, passed, depth, -beta, -alpha);
        }
        if (depth == 1) return last_ply(worker, node, moves, beta);

        worker.poll();
        Key key = key_of(node.discs);
        Known known = table.find(key);
        bool null_window = beta == alpha + 1;
        if (known.depth >= depth) {
            if (known.lower >= beta || known.lower == known.upper) return known.lower;
            if (known.upper <= alpha) return known.upper;
        }
        if (null_window && depth >= 3)
            if (int side = probable_side(worker, node, depth, alpha)) return side > 0 ? beta : alpha;

        Best best = search_moves(worker, node, moves, known.cell, depth, alpha, beta);
        if (worker.aborted()) return 0;
        table.keep(key, depth, alpha, beta, best);
        return best.score;
    }

    // A move's score. After the first move of a node, a null window shows whether it is worth a full one.
    int try_move(Worker& worker, const Node<Bits>& node, int cell, int depth, int alpha, int beta, bool first) {
        Node<Bits> next = after(node, cell);
        if (!first && depth > 1 && beta > alpha + 1) {
            int score = -search(worker, next, depth - 1, -alpha - 1, -alpha);
            if (score <= alpha || score >= beta) return score;
        }
        return -search(worker, next, depth - 1, -beta, -alpha);
    }

private:
    int doubt;  // the unit of ProbCut's margins

    int last_ply(Worker& worker, const Node<Bits>& node, Bits moves, int beta) const {
        std::uint8_t& killer = worker.killers[node.empties];
        int cell = has(moves, killer) ? killer : lowest(moves), best = -INFINITE_SCORE;
        for (moves ^= board.bit(cell);; cell = take(moves)) {
            int score = -guess(worker, after(node, cell));
            if (score >= beta) {
                killer = std::uint8_t(cell);
                return score;
            }
            best = std::max(best, score);
            if (!moves) return best;
        }
    }

    // 1 or -1 if a shallow search is so far above or below `alpha` that the deep one will hardly differ.
    int probable_side(Worker& worker, const Node<Bits>& node, int depth, int alpha) {
        int shallow = depth == 4 ? 0 : depth / 5 * 2 + depth % 2;
        int margin = doubt * (14 + std::min(depth - shallow, 8)) / 4, estimate = guess(worker, node);
        int high = alpha + margin, low = alpha - margin, limit = DISC * (board.size - 1);
        if (estimate > alpha && high < limit && search(worker, node, shallow, high, high + 1) > high) return 1;
        if (estimate <= alpha && low > -limit && search(worker, node, shallow, low, low + 1) <= low) return -1;
        return 0;
    }

    Best search_moves(Worker& worker, const Node<Bits>& node, Bits moves, int hint, int depth, int alpha, int beta) {
        Best best;
        bool hinted = hint != PASS && has(moves, hint);
        if (hinted) {
            best = {try_move(worker, node, hint, depth, alpha, beta, true), hint};
            if (best.score >= beta || worker.aborted()) return best;
            moves ^= board.bit(hint);
        }
        MoveList<Bits> list;
        int sorting_depth = depth < 7 ? 0 : depth < 11 ? 1 : 2;
        while (moves) {
            int cell = take(moves);
            Node<Bits> next = after(node, cell);
            int score = -search(worker, next, sorting_depth, -INFINITE_SCORE, INFINITE_SCORE);
            // Of two equal moves, the one with fewer replies is the cheaper to prove.
            list.add(cell, depth > 2 ? score - DISC / 4 * count(board.moves(next.discs)) : score);
        }
        if (beta == alpha + 1) {
            int serial = depth < 5 ? NEVER_SHARE : !hinted;
            return first_above(worker, list, alpha, best, serial, depth, [&](Worker& helper, int cell) {
                return -search(helper, after(node, cell), depth - 1, -beta, -alpha);
            });
        }
        for (int i = 0; i < list.size && best.score < beta && !worker.aborted(); ++i) {
            int cell = list.pick(i);
            int score = try_move(worker, node, cell, depth, std::max(alpha, best.score), beta, best.cell == PASS);
            if (score > best.score) best = {score, cell};
        }
        return best;
    }
};

}  // namespace
