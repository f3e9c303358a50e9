// Learning the evaluation from self-play: TD(lambda) targets, fitted by stochastic gradient descent.
#pragma once

#include <deque>

#include "player.hpp"

namespace {

template <class Bits>
class Trainer {
public:
    Trainer(const Board<Bits>& board, bool anti, u64 seed)
        : evaluation(board, anti), random(seed), weights(evaluation.knot_size()) {}

    // Plays with the weights as they stand, and remembers the latest `memory` positions.
    void play(Team& team, int games, int depth, int solve_from, size_t memory) {
        evaluation.load(stored());
        Player<Bits> player(evaluation, team, 9, 9);
        for (int game = 0; game < games && !team.stopped; ++game) {
            player.midgame.table.clear();
            player.endgame.table.clear();
            play_game(player, depth, solve_from);
        }
        while (samples.size() > memory) samples.pop_front();
    }

    // Learns from so many remembered positions, drawn at random. Returns the root mean square error in discs.
    double fit(Team& team, int steps, float rate) {
        double squares = 0;
        for (int step = 0; step < steps && !samples.empty() && !team.stopped; ++step) {
            float error = learn(samples[random.below(int(samples.size()))], rate);
            squares += error * error;
            if (step % 4096 == 0) team.check(team.leader());
        }
        return std::sqrt(squares / std::max(steps, 1));
    }

    std::vector<std::int16_t> stored() const {
        std::vector<std::int16_t> all;
        for (int knot = 0; knot < KNOTS; ++knot)
            for (const Weight& weight : weights) {
                float value = std::clamp(weight.common + weight.knots[knot], -100.f, 100.f);
                all.push_back(std::int16_t(std::lround(STORED_DISC * value)));
            }
        return all;
    }

private:
    struct Sample {
        Discs<Bits> discs;
        float margin;
    };

    // What one stage learns of a rare pattern reaches the others through `common`.
    struct alignas(32) Weight {
        float common = 0, knots[KNOTS] = {}, seen = 0;
    };

    Evaluation<Bits> evaluation;
    Random random;
    std::vector<Weight> weights;
    std::deque<Sample> samples;

    void play_game(Player<Bits>& player, int depth, int solve_from) {
        struct Ply {
            Discs<Bits> discs;
            float score;
            int side;
            bool trust_sequel;  // the move played was the best found, and the score is a guess
        };
        const Board<Bits>& board = evaluation.board;
        std::vector<Ply> plies;
        Discs<Bits> discs = board.start();
        // Random moves vary the games, and show the lopsided positions that fill a search tree.
        int opening = 2 + random.below(board.size / 5), side = 1;
        for (; !board.over(discs); side = -side) {
            Bits moves = board.moves(discs);
            if (!moves) {
                discs = discs.passed();
                continue;
            }
            int empties = count(board.empty(discs));
            Verdict verdict = player.think(discs, FOR_EVER, empties <= solve_from ? empties : depth, 0, false, random);
            bool wander = int(plies.size()) < opening || random.below(board.size) < 4;
            int best = verdict.choices[0].cell, cell = wander ? random.among(moves) : best;
            plies.push_back({discs, float(verdict.choices[0].score) / DISC, side, cell == best && !verdict.exact});
            discs = discs.after(cell);
        }
        // A longer game needs its result carried further back.
        float lambda = std::max(0.7f, 1 - 20.f / board.size);
        float sequel = float(side * evaluation.final_margin(discs));
        for (auto ply = plies.rbegin(); ply != plies.rend(); ++ply) {
            float margin = ply->trust_sequel ? (1 - lambda) * ply->score + lambda * ply->side * sequel : ply->score;
            samples.push_back({ply->discs, margin});
            sequel = ply->side * margin;
        }
    }

    float learn(const Sample& sample, float rate) {
        const Board<Bits>& board = evaluation.board;
        const Patterns<Bits>& patterns = evaluation.patterns;
        const Discs<Bits>& discs = sample.discs;
        int empties = count(board.empty(discs));
        auto [knot, part] = between_knots(evaluation.stage(empties));
        Codes<Bits> codes = patterns.codes(discs);
        Counts counts = evaluation.counts(discs, empties, board.moves(discs), board.moves(discs.passed()));

        std::pair<Weight*, float> inputs[Codes<Bits>::size + COUNTS];
        int used = 0;
        for (; used < patterns.size && patterns.centre[used]; ++used)
            inputs[used] = {&weights[patterns.fold[patterns.centre[used] + codes.of[used]]], 1.f};
        int pattern_inputs = used;
        for (int i = 0; i < COUNTS; ++i)
            inputs[used++] = {&weights[patterns.weights + i], float(counts[i]) / COUNT_UNIT};

        float error = sample.margin;
        for (int i = 0; i < used; ++i) {
            auto [weight, input] = inputs[i];
            error -= input * (weight->common + (1 - part) * weight->knots[knot] + part * weight->knots[knot + 1]);
        }
        error = std::clamp(error, -200.f, 200.f);
        for (int i = 0; i < used; ++i) {
            auto [weight, input] = inputs[i];
            // Rare patterns must learn from few games; common ones must not jitter.
            float pace = i < pattern_inputs ? 0.0003f + 0.01f / std::sqrt(1 + ++weight->seen / 30) : 0.0001f;
            float step = rate * pace * error * input;
            weight->common += step / 2;
            weight->knots[knot] += (1 - part) * step;
            weight->knots[knot + 1] += part * step;
        }
        return error;
    }
};

}  // namespace
