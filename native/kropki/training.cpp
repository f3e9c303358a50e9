#include "training.h"

#include <cmath>

#include "playouts.h"

namespace kropki {
namespace {

constexpr int BATCH = 256;  // games
constexpr float DISCOUNT = 0.985f, VARIETY = 0.02f, RATE = 0.03f, DECAY = 0.002f, FLOOR = 30;

// Plays into the middle of a game, and returns the last dot. The zone grows as it does when the engine plays.
Point open(Board& board, const Policy& policy, Random& random) {
    Point last = NOWHERE;
    for (int stretches = random.below(board.free_count / 16 + 1); stretches--;) {
        const Rows zone = zone_of(board, 2);
        Playout playout(board, Patterns(board), policy, zone, last, random);
        for (int n = 0; n < 8 && playout.step(); ++n) last = playout.options.points[playout.options.chosen];
    }
    return last;
}

class Learner {
public:
    explicit Learner(std::vector<float>& weights)
        : weights(weights), policy(weights), slopes(Policy::FEATURES), sums(weights.size()), squares(weights.size()) {}

    void play(const Board& start, Random& random) {
        Board board = start;
        const Point last = open(board, policy, random);
        const Rows zone = zone_of(board, PLAYOUT_REACH);
        moves.clear();
        for (Playout playout(board, Patterns(board), policy, zone, last, random);;) {
            const int seat = board.to_move;
            const double before = worth(board);
            if (!playout.step()) break;
            moves.push_back({playout.options, seat, float(worth(board) - before)});
        }
        const double before = worth(board);
        float sequel = float(board.count() - before);
        for (auto move = moves.rbegin(); move != moves.rend(); ++move) {
            // What comes long after a move says little about it.
            sequel = move->gain + DISCOUNT * sequel;
            credit(move->options, move->seat ? -sequel : sequel);
        }
    }

    // RMSProp. The floor keeps a rare pattern's weight near nothing until there is evidence.
    void step(float rate) {
        for (int feature = 0; feature < Policy::FEATURES; ++feature)
            if (float& slope = slopes[feature]; slope != 0) sums[Policy::weight_of(feature)] += slope, slope = 0;
        const float memory = std::min(0.98f, float(steps) / float(steps + 1));
        for (std::size_t n = 1; n < weights.size(); ++n) {
            squares[n] = memory * squares[n] + (1 - memory) * (sums[n] * sums[n] + 1e-6f);
            weights[n] += rate * RATE * (sums[n] / std::sqrt(squares[n] + FLOOR) - DECAY * weights[n]);
            sums[n] = 0;
        }
        ++steps;
        policy.set(weights);
    }

    double breadth() const { return std::exp(entropies / std::max(counted, 1.0)); }

private:
    struct Move {
        Options options;
        int seat;
        float gain;  // Black's
    };

    // Black's margin as it stands. A house counts as soon as it is built, so that the move that built it gets the
    // credit.
    static double worth(const Board& board) { return board.lead + board.territory() / 2.0 - board.setting.rules.komi; }

    void credit(const Options& options, float reward) {
        float shares[Options::CAPACITY], logs[Options::CAPACITY], entropy = 0;
        for (int n = 0; n < options.size; ++n) {
            shares[n] = policy.odds(options.features[n]) / options.bounds[options.size - 1];
            logs[n] = std::log(shares[n] + 1e-9f);
            entropy -= shares[n] * logs[n];
        }
        entropies += entropy, ++counted;
        for (int n = 0; n < options.size; ++n) {
            // Playouts that always went the same way would tell the search little, so variety is rewarded too.
            float slope = reward * (float(n == options.chosen) - shares[n]) - VARIETY * shares[n] * (logs[n] + entropy);
            for (int feature : options.features[n]) slopes[feature] += slope;
        }
    }

    std::vector<float>& weights;
    Policy policy;
    std::vector<float> slopes, sums, squares;
    std::vector<Move> moves;
    int steps = 0;
    double entropies = 0, counted = 0;
};

}  // namespace

double train(std::vector<float>& weights, const Board& start, int games, Bits seed,
    const std::function<void()>& check) {
    Learner learner(weights);
    Random random(seed);
    for (int played = 0; played < games; check()) {
        const float rate = std::min(1.f, 2 - 2 * float(played) / float(games));
        for (int n = 0; n < BATCH && played < games; ++n, ++played) learner.play(start, random);
        learner.step(rate);
    }
    return learner.breadth();
}

}  // namespace kropki
