// Principal variation search to a fixed depth, with ProbCut. A pass costs no depth.
#pragma once

#include "evaluation.hpp"
#include "table.hpp"

namespace {

template <class Bits>
struct Node {
    Codes<Bits> codes;
    Discs<Bits> discs;
    Bits moves;
    int empties;
};

// What `plyhall tune` can adjust. Self-play takes these values, and Python passes its own.
struct Style {
    float caution = 1.2f;    // a cut needs a shallow search to be so many standard errors outside the window
    float reduction = 1.8f;  // a move that looks so many discs worse than the best is first searched less deeply
};

template <class Bits>
class Midgame {
public:
    const Evaluation<Bits>& evaluation;
    const Board<Bits>& board;
    Table& table;

    Midgame(const Evaluation<Bits>& evaluation, Table& table, const Style& style)
        : evaluation(evaluation), board(evaluation.board), table(table), style(style),
          unit(float(DISC * board.side) / (evaluation.sign > 0 ? 8 : 13)) {}

    Node<Bits> node_of(const Discs<Bits>& discs) const {
        return {evaluation.patterns.codes(discs), discs, board.moves(discs), count(board.empty(discs))};
    }

    Node<Bits> after(const Node<Bits>& node, int cell) const {
        Bits flipped = flips(node.discs.own, node.discs.other, cell);
        Discs<Bits> next = node.discs.after(cell, flipped);
        return {evaluation.patterns.after(node.codes, cell, flipped), next, board.moves(next), node.empties - 1};
    }

    Node<Bits> passed(const Node<Bits>& node) const {
        Discs<Bits> next = node.discs.passed();
        return {evaluation.patterns.passed(node.codes), next, board.moves(next), node.empties};
    }

    int guess(Worker& worker, const Node<Bits>& node) const {
        ++worker.nodes;
        return evaluation.score(node.discs, node.codes, node.empties, node.moves);
    }

    // The standard error of a search of depth `shallow` as a forecast of one of `depth`.
    float error(int empties, int shallow, int depth) const {
        float filled = 1 - float(empties) / float(board.size);
        float by_stage = (1.35f + 5.5f * filled * filled) * unit;
        return by_stage * (0.72f + 0.07f * float(std::min(depth - shallow, 10)) - 0.025f * float(std::min(shallow, 8)));
    }

    // `estimate` is the node's `guess`, where the caller has it.
    int search(Worker& worker, const Node<Bits>& node, int depth, int alpha, int beta, int estimate = UNKNOWN) {
        if (depth <= 0) return estimate == UNKNOWN ? guess(worker, node) : estimate;
        if (!node.moves) {
            Node<Bits> next = passed(node);
            return next.moves ? -search(worker, next, depth, -beta, -alpha) : DISC *
                evaluation.final_margin(node.discs);
        }
        const bool null_window = beta == alpha + 1;
        if (depth == 1) {
            if (null_window && estimate != UNKNOWN)
                if (int side = probable_side(worker, node, depth, alpha, estimate)) return side > 0 ? beta : alpha;
            return last_ply(worker, node, beta);
        }

        ++worker.nodes;
        worker.poll();
        Key key = key_of(node.discs);
        Known known = table.find(key);
        if (known.depth >= depth) {
            if (known.lower >= beta || known.lower == known.upper) return known.lower;
            if (known.upper <= alpha) return known.upper;
        }
        if (null_window) {
            if (estimate == UNKNOWN) estimate = guess(worker, node);
            if (int side = probable_side(worker, node, depth, alpha, estimate)) return side > 0 ? beta : alpha;
            if (known.cell == PASS && depth >= 5) known.cell = table.find(key).cell;
        }

        Best best = search_moves(worker, node, known.cell, depth, alpha, beta);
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

    // 1 or -1 if a search of depth `shallow` is more than `margin` above or below `alpha`.
    int side_beyond(Worker& worker, const Node<Bits>& node, int shallow, int alpha, int margin, int estimate) {
        int high = alpha + margin, low = alpha - margin, limit = DISC * (board.size - 1);
        if (estimate > alpha) return high < limit && search(worker, node, shallow, high, high + 1, estimate) > high;
        return -(low > -limit && search(worker, node, shallow, low, low + 1, estimate) <= low);
    }

private:
    static constexpr int UNKNOWN = -INFINITE_SCORE, SHARED_FROM = 6;

    const Style style;
    const float unit;  // what a disc is on 8x8: margins swing more on a larger board, and less in an anti game

    int last_ply(Worker& worker, const Node<Bits>& node, int beta) const {
        ++worker.nodes;
        std::uint8_t& killer = worker.killers[node.empties];
        Bits moves = node.moves;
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

    // 1 or -1 if the estimate, or a shallow search, is so far from `alpha` that the deep one will hardly differ.
    int probable_side(Worker& worker, const Node<Bits>& node, int depth, int alpha, int estimate) {
        auto side_by = [&](int shallow, float caution) {
            int margin = int(caution * error(node.empties, shallow, depth));
            return side_beyond(worker, node, shallow, alpha, margin, estimate);
        };
        int shallow = depth < 5 ? 0 : depth / 5 * 2 + depth % 2 - (depth == 5 ? 2 : 0);
        if (int side = side_by(0, style.caution * (shallow ? 1.7f : 1))) return side;
        return shallow ? side_by(shallow, style.caution) : 0;
    }

    Best search_moves(Worker& worker, const Node<Bits>& node, int hint, int depth, int alpha, int beta) {
        Best best;
        Bits moves = node.moves;
        if (hint != PASS && has(moves, hint)) {
            best = {try_move(worker, node, hint, depth, alpha, beta, true), hint};
            if (best.score >= beta || worker.aborted()) return best;
            moves ^= board.bit(hint);
        }
        const bool hinted = best.cell != PASS;
        MoveList<Bits> list;
        std::int16_t estimates[Layout<Bits>::size];
        int sorting_depth = depth < 11 ? 0 : depth < 15 ? 1 : 2, top = -INFINITE_SCORE;
        while (moves) {
            int cell = take(moves);
            Node<Bits> next = after(node, cell);
            if (depth > 2) table.fetch(key_of(next.discs));
            int estimate = estimates[cell] = std::int16_t(guess(worker, next));
            int score = -search(worker, next, sorting_depth, -INFINITE_SCORE, INFINITE_SCORE, estimate);
            top = std::max(top, -estimate);
            // Of two equal moves, the one with fewer replies is the cheaper to prove.
            list.add(cell, depth > 2 ? score - DISC / 4 * count(next.moves) : score);
        }
        const int doubtful = top - int(style.reduction * unit);
        auto scout = [&](Worker& helper, int cell) {
            Node<Bits> next = after(node, cell);
            if (depth >= 4 && -estimates[cell] < doubtful)
                if (-search(helper, next, depth - 3, -alpha - 1, -alpha, estimates[cell]) <= alpha) return alpha;
            return -search(helper, next, depth - 1, -alpha - 1, -alpha, estimates[cell]);
        };
        if (beta == alpha + 1)
            return first_above(worker, list, alpha, best, depth < SHARED_FROM ? NEVER_SHARE : !hinted, depth, scout);
        for (int i = 0; i < list.size && best.score < beta && !worker.aborted(); ++i) {
            alpha = std::max(alpha, best.score);
            if (i == !hinted && depth >= SHARED_FROM) look_ahead(worker, list, i, alpha, depth, scout);
            int cell = list.pick(i), score = best.cell == PASS ? alpha + 1 : scout(worker, cell);
            if (best.cell == PASS || (score > alpha && score < beta))
                score = -search(worker, after(node, cell), depth - 1, -beta, -alpha, estimates[cell]);
            if (score > best.score) best = {score, cell};
        }
        return best;
    }
};

}  // namespace
