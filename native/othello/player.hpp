// The root of a search: deepening, then solving more and more surely, and when to stop.
#pragma once

#include <functional>
#include <variant>

#include "endgame.hpp"

namespace {

constexpr int MAX_DEPTH = 60;

struct Choice {
    int cell, score;  // the score is in 64ths of a disc
    int depth = 0;
    bool exact = false;
};

// The best first.
using Choices = std::vector<Choice>;

struct Task {
    double seconds = FOR_EVER;
    int depth = 1000;
    u64 nodes = ~u64{0};
    double komi = 0;  // the margin that the mover must beat: a solve that may run out of time looks for that first
    bool every = false;  // each move gets a score, and not only the best
};

// Makes the tables as big as the search can fill. Nodes count at a fixed rate, so that they give the same move
// anywhere.
inline void prepare_for(const Task& task, int empties, Tables& tables) {
    const double allowed = std::min(task.seconds, ~task.nodes ? double(task.nodes) / 1e7 : FOR_EVER);
    const double solving = 1e-4 * std::pow(2.1, empties - 12), searching = 2e-5 * std::pow(2, std::min(task.depth, 40));
    auto bits = [](double seconds, double most) { return int(std::clamp(std::log2(seconds) + 19, 6.0, most)); };
    const bool may_solve = empties <= task.depth && solving < 1000 * allowed;
    tables.prepare(bits(std::min({allowed, searching, solving / 4}), 19), may_solve ?
        bits(std::min(allowed, solving), 21) : 6);
}

// Works on a position in which the mover can place a disc.
template <class Bits>
class Player {
public:
    std::function<bool(const Choices&)> on_deeper;  // true ends the search

    Player(const Evaluation<Bits>& evaluation, Team& team, Tables& tables, const Style& style = {})
        : midgame(evaluation, *tables.midgame, style), endgame(solver_for(midgame, *tables.endgame)),
          board(evaluation.board), team(team) {}

    // The best move, or all of them. The first ply is always finished.
    Choices think(const Discs<Bits>& discs, const Task& task, Random& random) {
        const Node<Bits> root = midgame.node_of(discs);
        every = task.every;
        choices = root_moves(root, random);
        const bool solving = root.empties <= task.depth, hurried = task.seconds < FOR_EVER || ~task.nodes;
        const bool forced = count(root.moves) == 1 && !every && hurried && root.empties > 14;
        // From about here on, a search to the end costs no more than the next depth, and sees more.
        const int last_depth = !solving ? task.depth : std::max(root.empties - (hurried ? 9 : 11), 1);
        team.limit = FOR_EVER, team.most_nodes = ~u64{0};
        auto goes_on = [&] {
            team.limit = task.seconds, team.most_nodes = task.nodes;
            if (team.stopped || (on_deeper && on_deeper(result()))) return false;
            // A step takes about as long as all before it, and a part of one is still of use.
            return team.elapsed() < 0.6 * task.seconds && team.leader().nodes < task.nodes;
        };
        for (int depth = 1; depth <= std::min({last_depth, hurried || !solving ? MAX_DEPTH : 18}); ++depth) {
            deepen(root, depth);
            if (!goes_on() || (forced && depth == 6)) return result();
        }
        for (int level = 0; solving && level <= EXACT; ++level) {
            // In a small ending, and with time to spare, these levels only repeat the work.
            if (level < EXACT && root.empties < (hurried ? 15 : 21 + 2 * level)) continue;
            std::visit([&](auto& solver) { solver.level = level; }, endgame);
            solve(root, level, hurried && level == EXACT && !every ? 2 * int(std::floor(task.komi / 2)) + 1 : 0);
            if (level == EXACT || !goes_on()) break;
        }
        return result();
    }

    // The play that the tables hold, from `choice` on.
    std::vector<int> expected_line(const Discs<Bits>& discs, const Choice& choice) {
        bool to_the_end = choice.depth >= count(board.empty(discs));
        return line(discs, choice, choice.depth, [&](const Discs<Bits>& here, int) {
            int cell = to_the_end ? hint(here) : PASS;
            return cell == PASS ? midgame.table.find(key_of(here)).cell : cell;
        });
    }

    // Perfect play to the end of the game, from an exact `choice` on, once the search is over.
    std::vector<int> perfect_line(const Discs<Bits>& discs, const Choice& choice) {
        // The tables hold nearly all of the proof, so this is not left to the clock.
        team.resume();
        return line(discs, choice, board.size, [&](const Discs<Bits>& here, int margin) {
            MoveList<Bits> list;
            for (Bits moves = board.moves(here); moves;) {
                int cell = take(moves);
                list.add(cell, cell == hint(here));
            }
            auto try_move = [&](Worker& worker, int cell) { return -test(worker, here.after(cell), 1 - margin); };
            Best best = first_above(team.leader(), list, margin - 1, {}, NEVER_SHARE, 0, try_move);
            return best.score >= margin ? best.cell : PASS;
        });
    }

private:
    using Solver = std::variant<Endgame<Bits, 1>, Endgame<Bits, -1>>;

    Midgame<Bits> midgame;
    Solver endgame;
    const Board<Bits>& board;
    Team& team;
    bool every = false;
    Choices choices;  // without `every`, only the first has a true score

    static Solver solver_for(Midgame<Bits>& midgame, Table& table) {
        if (midgame.evaluation.sign > 0) return Endgame<Bits, 1>(midgame, table);
        return Endgame<Bits, -1>(midgame, table);
    }

    int test(Worker& worker, const Discs<Bits>& discs, int alpha) {
        return std::visit([&](auto& solver) { return solver.test(worker, discs, alpha); }, endgame);
    }

    int hint(const Discs<Bits>& discs) const {
        return std::visit([&](auto& solver) { return solver.hint(discs); }, endgame);
    }

    Choices result() const { return every ? choices : Choices{choices[0]}; }

    template <class Next>
    std::vector<int> line(Discs<Bits> discs, const Choice& choice, int length, Next next) {
        std::vector<int> cells;
        for (int cell = choice.cell, margin = choice.score / DISC;;) {
            cells.push_back(cell);
            discs = discs.after(cell), margin = -margin;
            if (board.over(discs) || --length <= 0) return cells;
            bool passes = !board.moves(discs);
            if (passes) discs = discs.passed(), margin = -margin;
            cell = next(discs, margin);
            if (cell == PASS || !has(board.moves(discs), cell)) return cells;
            if (passes) cells.push_back(PASS);
        }
    }

    // In random order, so that equal moves take turns. Of moves that mirror each other, one is enough.
    Choices root_moves(const Node<Bits>& root, Random& random) const {
        const Discs<Bits>& discs = root.discs;
        std::vector<int> symmetries = {0};
        for (int symmetry = 1; symmetry < 8 && !every; ++symmetry)
            if (has(discs.own, board.image(lowest(discs.own), symmetry)) && board.image(discs, symmetry) == discs)
                symmetries.push_back(symmetry);
        Choices found;
        for (Bits moves = root.moves; moves;) {
            int cell = random.among(moves);
            found.push_back({cell, 0});
            for (int symmetry : symmetries) moves = moves & ~board.bit(board.image(cell, symmetry));
        }
        return found;
    }

    void promote(size_t i) { std::rotate(choices.begin(), choices.begin() + i, choices.begin() + i + 1); }

    void rank() {
        for (size_t i = 1; i < choices.size(); ++i)
            for (size_t j = i; j && choices[j].score > choices[j - 1].score; --j) std::swap(choices[j], choices[j - 1]);
    }

    // A window round the last score is quicker, and is widened when the score falls outside it.
    int score_of(const Node<Bits>& root, const Choice& choice, int depth) {
        int width = depth < 5 ? INFINITE_SCORE : 12 * board.side, score = choice.score;
        for (int alpha = score - width, beta = score + width;; width *= 2) {
            alpha = std::max(alpha, -INFINITE_SCORE), beta = std::min(beta, INFINITE_SCORE);
            score = midgame.try_move(team.leader(), root, choice.cell, depth, alpha, beta, true);
            if (team.stopped || (alpha < score && score < beta)) return score;
            (score <= alpha ? alpha : beta) = score + (score <= alpha ? -width : width);
        }
    }

    // If it is stopped, a move that has already proved better than the first still takes its place.
    void deepen(const Node<Bits>& root, int depth) {
        const bool each = every || depth == 1;
        const Choices before = choices;
        for (size_t i = 0; i < choices.size(); ++i) {
            const int alpha = choices[0].score;
            if (i == 1 && !each && depth >= 6) {
                MoveList<Bits> list = listed();
                look_ahead(team.leader(), list, 1, alpha, depth, [&](Worker& helper, int cell) {
                    return midgame.try_move(helper, root, cell, depth, alpha, alpha + 1, true);
                });
            }
            int score = each || !i ? score_of(root, choices[i], depth)
                                : midgame.try_move(team.leader(), root, choices[i].cell, depth, alpha, INFINITE_SCORE,
                                    false);
            if (team.stopped && depth > 1) {
                // Scores of different depths cannot be compared.
                if (every) choices = before;
                return;
            }
            choices[i] = {choices[i].cell, score, depth};
            if (i && score > alpha) promote(i);
        }
        if (each) rank();
    }

    MoveList<Bits> listed() const {
        MoveList<Bits> list;
        for (const Choice& choice : choices) list.add(choice.cell, -list.size);
        return list;
    }

    void solve(const Node<Bits>& root, int level, int first_question) {
        if (!every) return close_in(root, 0, choices.size(), level, first_question);
        for (size_t i = 0; i < choices.size() && !team.stopped; ++i) close_in(root, i, i + 1, level, 0);
        rank();
    }

    // Finds the best of some choices, and puts it first among them. It closes in on the margin from the last score,
    // starting with the question `alpha` unless that is 0. Whenever it stops, that choice is the best that is known.
    void close_in(const Node<Bits>& root, size_t first, size_t last, int level, int alpha) {
        const int guess = choices[first].score;
        int lower = -board.size - 2, upper = board.size;
        for (; lower < upper; alpha = 0) {
            if (!alpha) alpha = 2 * int(std::lround(guess / (2.0 * DISC))) - 1;
            alpha = std::clamp(alpha, lower + 1, upper - 1);
            MoveList<Bits> list;
            for (size_t i = first; i < last; ++i) list.add(choices[i].cell, -list.size);
            Best best = first_above(team.leader(), list, alpha, {}, 1, root.empties, [&](Worker& helper, int cell) {
                return -test(helper, root.discs.after(cell), -alpha);
            });
            if (team.stopped) break;
            // Below the exact level, two answers may disagree.
            if (best.score > alpha)
                lower = std::min(best.score, upper);
            else
                upper = std::max(best.score, std::max(lower, -board.size));
            for (size_t i = first + 1; i < last && best.score > alpha; ++i)
                if (choices[i].cell == best.cell) promote(i);
        }
        Choice& best = choices[first];
        best.score = std::clamp(guess, DISC * lower, DISC * upper);
        if (lower == upper) best.depth = root.empties, best.exact = level == EXACT;
    }
};

}  // namespace
