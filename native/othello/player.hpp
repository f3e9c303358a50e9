// The root of a search: deepening, when to stop, and when to solve.
#pragma once

#include <functional>

#include "endgame.hpp"

namespace {

constexpr int MAX_DEPTH = 60;

struct Choice {
    int cell, score;  // the score is in 64ths of a disc
};

struct Verdict {
    std::vector<Choice> choices;  // the best first
    int depth = 0;
    bool exact = false;
};

// Works on a position in which the mover can place a disc.
template <class Bits>
class Player {
public:
    Midgame<Bits> midgame;
    Endgame<Bits> endgame;
    std::function<bool(const Verdict&)> on_deeper;  // true ends the search
    u64 most_nodes = ~u64{0};

    Player(const Evaluation<Bits>& evaluation, Team& team, int midgame_bits, int endgame_bits)
        : midgame(evaluation, midgame_bits), endgame(midgame, endgame_bits), board(evaluation.board), team(team) {}

    // A rough guess at the seconds needed to find who wins.
    static double solving_time(const Evaluation<Bits>& evaluation, int empties) {
        double growth = evaluation.board.size < 64 ? 1.9 : 2.3;
        return (Board<Bits>::narrow ? 1e-4 : 5e-4) * (evaluation.sign < 0 ? 2 : 1) * std::pow(growth, empties - 12);
    }

    // The time that a search can plan for. Nodes count at a fixed rate, so that they give the same move anywhere.
    static double plannable(double seconds, u64 nodes) { return ~nodes ? std::min(seconds, nodes / 2e7) : seconds; }

    // The best move, or with `every` a score for each. The first ply is always finished.
    // `komi` is the margin that the mover must beat: a solve that may run out of time looks for that first.
    Verdict think(const Discs<Bits>& discs, double seconds, int max_depth, double komi, bool every, Random& random) {
        Node<Bits> root = midgame.node_of(discs);
        Verdict verdict{root_moves(discs, every, random)};
        double needed = solving_time(midgame.evaluation, root.empties) * (every ? 5 : 1);
        bool solving = root.empties <= max_depth && needed < plannable(seconds, most_nodes);
        int depth = solving ? std::clamp(root.empties - 10, 1, board.size < 64 ? 14 : 16) : root.empties;
        depth = std::min({depth, max_depth, MAX_DEPTH});
        if (count(board.moves(discs)) == 1 && !every && !solving) depth = std::min(depth, 6);
        // An iteration takes about as long as all before it, and a part of one is still of use for the best move.
        double enough = seconds * (solving ? 0.15 : every ? 0.5 : 0.6);
        team.limit = FOR_EVER;
        while (verdict.depth < depth && deepen(root, verdict, every)) {
            team.limit = seconds, team.most_nodes = most_nodes;
            if (on_deeper && on_deeper(verdict)) return verdict;
            if (team.elapsed() >= enough) break;
        }
        if (!solving || team.stopped) return verdict;
        if (every) {
            solve_each(discs, verdict);
        } else {
            int winning = 2 * int(std::floor(komi / 2)) + 1;
            verdict.exact = solve(discs, verdict.choices, seconds < FOR_EVER ? winning : 0);
        }
        if (verdict.exact) verdict.depth = root.empties;
        return verdict;
    }

    // The play that the search expects, from `choice` on. A solved line is perfect, and runs to the end of the game.
    std::vector<int> line(Discs<Bits> discs, Choice choice, const Verdict& verdict) {
        // The tables hold nearly all of the proof, so this is not left to the clock.
        team.limit = FOR_EVER, team.most_nodes = ~u64{0};
        std::vector<int> cells;
        int margin = choice.score / DISC;
        for (int cell = choice.cell, depth = verdict.depth;;) {
            cells.push_back(cell);
            discs = discs.after(cell), margin = -margin;
            if (board.over(discs) || (!verdict.exact && !--depth)) return cells;
            bool passes = !board.moves(discs);
            if (passes) discs = discs.passed(), margin = -margin;
            cell = verdict.exact ? move_worth(discs, margin) : midgame.table.find(key_of(discs)).cell;
            if (cell == PASS || !has(board.moves(discs), cell)) return cells;
            if (passes) cells.push_back(PASS);
        }
    }

private:
    const Board<Bits>& board;
    Team& team;

    // In random order, so that equal moves take turns. Of moves that mirror each other, one is enough.
    std::vector<Choice> root_moves(const Discs<Bits>& discs, bool every, Random& random) const {
        std::vector<int> symmetries = {0};
        for (int symmetry = 1; symmetry < 8 && !every; ++symmetry)
            if (has(discs.own, board.image(lowest(discs.own), symmetry)) && board.image(discs, symmetry) == discs)
                symmetries.push_back(symmetry);
        std::vector<Choice> choices;
        for (Bits moves = board.moves(discs); moves;) {
            int cell = random.among(moves);
            choices.push_back({cell, 0});
            for (int symmetry : symmetries) moves = moves & ~board.bit(board.image(cell, symmetry));
        }
        return choices;
    }

    // A move that gets the position's margin, or PASS if the search is stopped first.
    int move_worth(const Discs<Bits>& discs, int margin) {
        MoveList<Bits> list;
        int hint = endgame.table.find(key_of(discs)).cell;
        for (Bits moves = board.moves(discs); moves;) {
            int cell = take(moves);
            list.add(cell, cell == hint);
        }
        Best best = first_above(team.leader(), list, margin - 1, {}, NEVER_SHARE, 0, [&](Worker& worker, int cell) {
            return -endgame.test(worker, discs.after(cell), 1 - margin);
        });
        return best.score >= margin ? best.cell : PASS;
    }

    static void promote(std::vector<Choice>& choices, size_t i) {
        std::rotate(choices.begin(), choices.begin() + i, choices.begin() + i + 1);
    }

    static void rank(std::vector<Choice>& choices) {
        for (size_t i = 1; i < choices.size(); ++i)
            for (size_t j = i; j && choices[j].score > choices[j - 1].score; --j) std::swap(choices[j], choices[j - 1]);
    }

    bool deepen(const Node<Bits>& root, Verdict& verdict, bool every) {
        std::vector<Choice> choices = verdict.choices;
        int depth = verdict.depth + 1, alpha = -INFINITE_SCORE;
        every |= depth == 1;
        for (size_t i = 0; i < choices.size(); ++i) {
            bool first = every || i == 0;
            int score = midgame.try_move(team.leader(), root, choices[i].cell, depth, alpha, INFINITE_SCORE, first);
            if (team.stopped) return false;
            choices[i].score = score;
            if (!every && score > alpha) {
                alpha = score;
                promote(choices, i);
                verdict.choices = choices;
            }
        }
        if (every) rank(choices);
        verdict = {choices, depth};
        return true;
    }

    static int nearest_even(int score) { return 2 * int(std::lround(score / (2.0 * DISC))); }

    // Closes in on the margin from the midgame's guess, starting with the question `first` unless that is 0.
    // Whenever it stops, the first choice is the best that is known.
    bool solve(const Discs<Bits>& discs, std::vector<Choice>& choices, int first) {
        int guess = choices[0].score, lower = -board.size - 2, upper = board.size;
        int empties = count(board.empty(discs));
        while (lower < upper) {
            int alpha = first ? first : nearest_even(guess) - 1;
            alpha = std::clamp(alpha, lower + 1, upper - 1);
            first = 0;
            MoveList<Bits> list;
            for (const Choice& choice : choices) list.add(choice.cell, -list.size);
            Best best = first_above(team.leader(), list, alpha, {}, 1, empties, [&](Worker& helper, int cell) {
                return -endgame.test(helper, discs.after(cell), -alpha);
            });
            if (team.stopped) break;
            (best.score > alpha ? lower : upper) = best.score;
            for (size_t i = 0; i < choices.size() && best.score > alpha; ++i)
                if (choices[i].cell == best.cell) promote(choices, i);
        }
        choices[0].score = std::clamp(guess, DISC * lower, DISC * upper);
        return lower == upper;
    }

    void solve_each(const Discs<Bits>& discs, Verdict& verdict) {
        std::vector<Choice> solved;
        for (Choice choice : verdict.choices) {
            std::vector<Choice> only = {choice};
            if (!solve(discs, only, 0)) return;
            solved.push_back(only[0]);
        }
        rank(solved);
        verdict = {solved, 0, true};
    }
};

}  // namespace
