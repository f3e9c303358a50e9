// The evaluation's network in floating point, and how it is fitted to the margins of self-play's positions.
#pragma once

#include "evaluation.hpp"

namespace {

template <class Bits>
struct Sample {
    Discs<Bits> discs;
    float margin;
};

template <class Bits>
class Fitter {
public:
    Fitter(const Board<Bits>& board, u64 seed) : features(board), rows(features.rows()) {
        Random random(seed);
        auto noise = [&](float size) { return size * float(random.below(2001) - 1000) / 1000; };
        for (int row = 0; row < features.rows(); ++row)
            for (float& weight : rows[row].of) weight = row < features.patterns.rows ? noise(0.004f) : 0.05f;
        for (int i = 0; i < INPUTS; ++i)
            for (int j = 0; j < HIDDEN; ++j) heads[0][i][j] = noise(i < WIDTH ? 0.25f : 0.1f);
        for (int j = 0; j < HIDDEN; ++j) heads[0][INPUTS][j] = !j ? 1.f : j % 2 ? 0.3f : -0.3f;
        std::fill(heads + 1, heads + STAGES, heads[0]);
    }

    // From an evaluation's stored weights.
    void load(const std::uint8_t* stored, size_t size) {
        if (size != features.rows() * sizeof(Row) + STAGES * sizeof(Head))
            throw std::invalid_argument("the weights do not fit the board");
        for (int row = 0; row < features.rows(); ++row)
            for (float& weight : rows[row].of) weight = float(std::int8_t(*stored++)) / ROW_ONE;
        for_each_head_weight([&](float& weight) {
            weight = float(std::int16_t(stored[0] | stored[1] << 8)) / WEIGHT_ONE;
            stored += 2;
        });
    }

    std::vector<std::uint8_t> stored() {
        std::vector<std::uint8_t> bytes;
        for (int row = 0; row < features.rows(); ++row)
            for (float weight : rows[row].of) bytes.push_back(std::uint8_t(rounded(weight * ROW_ONE, CLIP)));
        for_each_head_weight([&](float weight) {
            int whole = rounded(weight * WEIGHT_ONE, 32767);
            bytes.push_back(std::uint8_t(whole)), bytes.push_back(std::uint8_t(whole >> 8));
        });
        return bytes;
    }

    // All that it has learnt, unrounded and in this machine's byte order.
    std::vector<std::uint8_t> state() const {
        std::vector<std::uint8_t> bytes(sizeof heads + features.rows() * sizeof(FloatRow));
        std::memcpy(bytes.data(), heads, sizeof heads);
        std::memcpy(bytes.data() + sizeof heads, &rows[0], bytes.size() - sizeof heads);
        return bytes;
    }

    void restore(const std::uint8_t* state, size_t size) {
        if (size != sizeof heads + features.rows() * sizeof(FloatRow))
            throw std::invalid_argument("the state does not fit the board");
        std::memcpy(heads, state, sizeof heads);
        std::memcpy(&rows[0], state + sizeof heads, size - sizeof heads);
    }

    // Learns from `steps` samples drawn at random, at a rate that falls from `rate` to nothing.
    // Returns the root mean square error over the last tenth, in discs. `go_on` is asked now and then.
    template <class GoOn>
    double fit(const std::vector<Sample<Bits>>& samples, std::int64_t steps, float rate, u64 seed, GoOn go_on) {
        Random random(seed);
        auto draw = [&] { return &samples[random.below(int(samples.size()))]; };
        std::vector<float> paces = paces_for(draw, int(std::min<std::int64_t>(steps, 200'000)));
        std::vector<Weights> slopes(STAGES), means(STAGES), squares(STAGES);
        // Memory is slow, so each sample is fetched two steps before it is learnt from, and its rows one step before.
        const Sample<Bits>* coming = draw();
        Seen seen[2] = {see(*draw())};
        double errors = 0, counted = 0;
        for (std::int64_t batch = 0, batches = (steps + BATCH - 1) / BATCH; batch < batches; ++batch) {
            if (batch % 16 == 0 && !go_on()) break;
            float now = rate * std::min(float(batch + 1) / 200, 1 - float(batch) / float(batches));
            for (int stage = 0; stage < STAGES; ++stage)
                for (int i = 0; i < WIDTH; ++i)
                    for (int j = 0; j < HIDDEN; ++j) turned[stage][j][i] = heads[stage][i][j];
            for (int step = 0; step < BATCH; ++step) {
                seen[~step & 1] = see(*coming);
                prefetch(coming = draw());
                float error = learn(seen[step & 1], seen[~step & 1], now, paces.data(), slopes.data());
                if (10 * (batch + 1) > 9 * batches) errors += error * error, ++counted;
            }
            step_heads(slopes, means, squares, now, batch);
        }
        return features.unit() * std::sqrt(errors / std::max(counted, 1.0));
    }

private:
    static constexpr int BATCH = 512, ACTIVE = SHAPES<Bits> + 3;
    static constexpr float TOP = float(CLIP) / ROW_ONE, POOLED = float(ROW_ONE) / INPUT_ONE;

    struct alignas(64) FloatRow {
        float of[WIDTH];
    };
    using Weights = std::array<std::array<float, HIDDEN>, INPUTS + 1>;  // by input; the last are the output's

    struct Seen {
        int rows[VIEWS][ACTIVE], stage;
        Counts counts;
        float target;
    };

    const Features<Bits> features;
    Pages<FloatRow> rows;
    Weights heads[STAGES];
    float turned[STAGES][HIDDEN][WIDTH];

    static int rounded(float number, int most) {
        return int(std::lround(std::fmin(std::fmax(number, float(-most)), float(most))));
    }

    // In the order of a Head.
    template <class Visit>
    void for_each_head_weight(Visit visit) {
        for (Weights& head : heads) {
            for (int pair = 0; pair < INPUTS; pair += 2)
                for (int j = 0; j < HIDDEN; ++j) visit(head[pair][j]), visit(head[pair + 1][j]);
            for (float& weight : head[INPUTS]) visit(weight);
        }
    }

    Seen see(const Sample<Bits>& sample) const {
        const Board<Bits>& board = features.board;
        const Patterns<Bits>& patterns = features.patterns;
        const int empties = count(board.empty(sample.discs));
        const Bits moves = board.moves(sample.discs), replies = board.moves(sample.discs.passed());
        const Codes<Bits> codes = patterns.codes(sample.discs);
        const Access access[2] = {patterns.access(moves), patterns.access(replies)};
        Seen seen;
        for (int view = 0; view < VIEWS; ++view) {
            int* row = seen.rows[view];
            for (int shape = 0; shape < SHAPES<Bits>; ++shape)
                *row++ = patterns.centre[shape] + codes.of[shape * VIEWS + view];
            for (int side : {0, 1}) *row++ = patterns.first_access[side] + access[side].of[view];
            *row = features.phase_row(empties);
        }
        seen.stage = features.stage(empties);
        seen.counts = features.counts(sample.discs, empties, moves, replies);
        seen.target = sample.margin / float(features.unit());
        return seen;
    }

    // A rare row must learn from few positions, and a common one must not jitter.
    template <class Draw>
    std::vector<float> paces_for(Draw draw, int tries) const {
        std::vector<float> paces(features.rows());
        for (int i = 0; i < tries; ++i)
            for (Seen seen = see(*draw()); auto& view : seen.rows)
                for (int row : view) ++paces[row];
        for (float& pace : paces) pace = 0.02f / std::sqrt(std::sqrt(1 + 1000 * pace / float(tries)));
        return paces;
    }

    // One step of gradient descent for the rows. The head's slopes are only added up. Returns the error.
    float learn(const Seen& seen, const Seen& next, float rate, const float* paces, Weights* slopes) {
        FloatRow views[VIEWS];
        float inputs[INPUTS] = {};
        for (int view = 0; view < VIEWS; ++view) {
            FloatRow sum = rows[seen.rows[view][0]];
            for (int i = 1; i < ACTIVE; ++i) add<WIDTH>(sum.of, 1, rows[seen.rows[view][i]].of);
            for (int i = 0; i < WIDTH; ++i) inputs[i] += POOLED * std::min(std::max(sum.of[i], 0.f), TOP);
            views[view] = sum;
            for (int row : next.rows[view]) prefetch(rows[row].of), prefetch(rows[row].of + 16);
        }
        for (int i = 0; i < COUNTS; ++i) inputs[WIDTH + i] = float(seen.counts[i]) / INPUT_ONE;

        const Weights& head = heads[seen.stage];
        float hidden[HIDDEN] = {}, error = -seen.target;
        for (int i = 0; i < INPUTS; ++i) add<HIDDEN>(hidden, inputs[i], head[i].data());
        const float linear = hidden[0];
        for (float& unit : hidden) unit = std::max(unit, 0.f);
        hidden[0] = linear;
        for (int j = 0; j < HIDDEN; ++j) error += hidden[j] * head[INPUTS][j];

        const float pull = std::clamp(error, -0.6f, 0.6f);  // a wild label must not undo many good ones
        float blame[HIDDEN];
        for (int j = 0; j < HIDDEN; ++j) blame[j] = float(hidden[j] != 0) * pull * head[INPUTS][j];
        Weights& slope = slopes[seen.stage];
        add<HIDDEN>(slope[INPUTS].data(), pull, hidden);
        for (int i = 0; i < INPUTS; ++i) add<HIDDEN>(slope[i].data(), inputs[i], blame);
        FloatRow back = {};
        for (int j = 0; j < HIDDEN; ++j) add<WIDTH>(back.of, -rate * POOLED * blame[j], turned[seen.stage][j]);
        for (int view = 0; view < VIEWS; ++view) {
            FloatRow step;
            for (int i = 0; i < WIDTH; ++i)
                step.of[i] = back.of[i] * float((views[view].of[i] > 0) & (views[view].of[i] < TOP));
            for (int row : seen.rows[view]) add<WIDTH>(rows[row].of, paces[row], step.of);
        }
        return error;
    }

    template <int SIZE>
    static void add(float* __restrict to, float times, const float* __restrict from) {
#ifdef PLYHALL_AVX2
        for (int i = 0; i < SIZE; i += 8)
            _mm256_storeu_ps(to + i, _mm256_loadu_ps(to + i) + times * _mm256_loadu_ps(from + i));
#else
        for (int i = 0; i < SIZE; ++i) to[i] += times * from[i];
#endif
    }

    // Adam.
    void step_heads(std::vector<Weights>& slopes, std::vector<Weights>& means, std::vector<Weights>& squares,
        float rate,
                    std::int64_t batch) {
        const float memory = std::min(0.995f, float(batch) / float(batch + 1));
        for (int stage = 0; stage < STAGES; ++stage)
            for (int i = 0; i <= INPUTS; ++i)
                for (int j = 0; j < HIDDEN; ++j) {
                    float slope = slopes[stage][i][j] + 1e-12f;  // keeps the means from becoming subnormal, and slow
                    float mean = means[stage][i][j] = 0.9f * means[stage][i][j] + 0.1f * slope;
                    float square = squares[stage][i][j] = memory * squares[stage][i][j] + (1 - memory) * slope * slope;
                    heads[stage][i][j] -= 0.002f * rate *
                        (mean / std::sqrt(square + 1e-4f) + 0.01f * heads[stage][i][j]);
                    slopes[stage][i][j] = 0;
                }
    }
};

}  // namespace
