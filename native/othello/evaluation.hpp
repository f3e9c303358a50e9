// The expected final margin: a sum of weights for patterns and for a few counts, by the stage of the game.
#pragma once

#include <cmath>
#include <stdexcept>

#include "patterns.hpp"

namespace {

constexpr int DISC = 64;         // a disc, in the search's scores
constexpr int STORED_DISC = 16;  // a disc, in stored weights
constexpr int KNOTS = 5;         // weights are stored for so many moments of the game, and interpolated between them
constexpr int STAGES = 15;
constexpr int COUNTS = 7;
constexpr int COUNT_UNIT = 64;

using Counts = std::array<int, COUNTS>;

// Where a stage lies: so far from this knot towards the next.
inline std::pair<int, float> between_knots(int stage) {
    float place = (stage + 0.5f) / STAGES * (KNOTS - 1);
    return {int(place), place - int(place)};
}

template <class Bits>
class Evaluation {
public:
    const Board<Bits>& board;
    const int sign;  // -1 in anti games
    const Patterns<Bits> patterns;

    Evaluation(const Board<Bits>& board, bool anti)
        : board(board), sign(anti ? -1 : 1), patterns(board), table(STAGES * patterns.fold.size()) {
        for (int n = 0; n <= board.size; ++n) {
            stage_of[n] = std::min(STAGES - 1, std::max(n - 1, 0) * STAGES / (board.size - 4));
            roots[n] = int(COUNT_UNIT * std::sqrt(n));
        }
    }

    // The weights of one knot: the patterns', then the counts'.
    int knot_size() const { return patterns.weights + COUNTS; }
    int stage(int empties) const { return stage_of[empties]; }

    void load(const std::vector<std::int16_t>& stored) {
        if (stored.size() != size_t(KNOTS * knot_size()))
            throw std::invalid_argument("the weights do not fit the board");
        std::vector<std::int16_t> mixed(knot_size());
        for (int stage = 0; stage < STAGES; ++stage) {
            auto [knot, part] = between_knots(stage);
            const std::int16_t *from = &stored[knot * knot_size()], *to = from + knot_size();
            int share = int(256 * part);
            for (size_t i = 0; i < mixed.size(); ++i) {
                int weight = ((256 - share) * from[i] + share * to[i]) * (DISC / STORED_DISC);
                mixed[i] = std::int16_t(std::clamp((weight + 128) >> 8, -8192, 8192));
            }
            std::int16_t* entry = &table[stage * patterns.fold.size()];
            for (int weight : patterns.fold) *entry++ = mixed[weight];
            std::copy_n(&mixed[patterns.weights], COUNTS, count_weights[stage].begin());
        }
    }

    int final_margin(const Discs<Bits>& discs) const { return sign * board.lead(discs); }

    Counts counts(const Discs<Bits>& discs, int empties, const Bits& moves, const Bits& replies) const {
        constexpr int scale = COUNT_UNIT / (Board<Bits>::narrow ? 4 : 8);
        Bits frontier = around(board.empty(discs));
        return {COUNT_UNIT,
                empties & 1 ? COUNT_UNIT : -COUNT_UNIT,
                roots[count(moves)],
                roots[count(replies)],
                scale * count(frontier & discs.own),
                scale * count(frontier & discs.other),
                scale * (count(discs.own) - count(discs.other))};
    }

    int score(const Discs<Bits>& discs, const Codes<Bits>& codes, int empties) const {
        Bits moves = board.moves(discs), replies = board.moves(discs.passed());
        if (!moves && !replies) return DISC * final_margin(discs);
        if (!moves) return -score(discs.passed(), patterns.passed(codes), empties);
        int stage = stage_of[empties], sum = 0;
        Counts counted = counts(discs, empties, moves, replies);
        for (int i = 0; i < COUNTS; ++i) sum += counted[i] * count_weights[stage][i];
        sum /= COUNT_UNIT;
        const std::int16_t* weights = &table[stage * patterns.fold.size()];
        for (int i = 0; i < patterns.size; ++i) sum += weights[patterns.centre[i] + codes.of[i]];
        // A guess never equals a certain wipe-out.
        return std::clamp(sum, -DISC * (board.size - 1), DISC * (board.size - 1));
    }

private:
    std::vector<std::int16_t> table;
    Counts count_weights[STAGES] = {};
    int stage_of[Layout<Bits>::size + 1] = {}, roots[Layout<Bits>::size + 1] = {};
};

}  // namespace
