#include "policy.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace kropki {

namespace {

constexpr float MOST_WEIGHT = 10;  // so that no product overflows

// A 3x3 pattern, turned anticlockwise so many times, and then perhaps mirrored from left to right.
int turned(int code, int turns, bool mirrored) {
    constexpr int POWERS[9] = {1, 3, 9, 27, 81, 243, 729, 2187, 6561};
    int image = 0;
    for (int cell = 0; code; ++cell, code /= 3) {
        int x = cell % 3 - 1, y = cell / 3 - 1;
        for (int turn = 0; turn < turns; ++turn) std::swap(x, y), y = -y;
        image += code % 3 * POWERS[3 * (y + 1) + (mirrored ? -x : x) + 1];
    }
    return image;
}

struct Sharing {
    std::vector<int> weights;  // by feature
    int size = 1;              // weight 0 is for patterns that cannot occur
};

const Sharing& sharing() {
    static const Sharing found = [] {
        constexpr int PATTERNS = Policy::PATTERNS;
        Sharing sharing;
        std::vector<int>& weights = sharing.weights;
        for (int table = 0; table < Policy::TABLES; ++table) {
            // After the first two, the tables come in fours: up, right, down and left. The point itself is free.
            const int turns = table < 2 ? 0 : (table - 2) % 4, first = (table - turns) * PATTERNS;
            const int point = table == 2 ? 2187 : 81;
            for (int code = 0; code < PATTERNS; ++code) {
                int least = std::min(turned(code, turns, false), turned(code, turns, true));
                for (int more = 2; table < 2 && more < 8; ++more) least =
                    std::min(least, turned(code, more / 2, more % 2));
                const bool is_off_board = table == 6 && code % 27;
                if (turns || least < code)
                    weights.push_back(int(weights[first + least]));
                else
                    weights.push_back(code / point % 3 || is_off_board ? 0 : sharing.size++);
            }
        }
        while (weights.size() < Policy::FEATURES) weights.push_back(sharing.size++);
        return sharing;
    }();
    return found;
}

}  // namespace

int Policy::size() { return sharing().size; }
int Policy::weight_of(int feature) { return sharing().weights[feature]; }

std::vector<float> Policy::first_weights() {
    std::vector<float> weights(size());
    for (int feature = 9 * CAPTURE; feature < 9 * REASONS; ++feature)
        weights[weight_of(TABLES * PATTERNS + feature)] =
            (feature < 9 * PARRY ? 5 : 4) + 0.5f * float((feature / 9 - CAPTURE) % 6);
    return weights;
}

Policy::Policy(const std::vector<float>& weights) : table(FEATURES) { set(weights); }

void Policy::set(const std::vector<float>& weights) {
    if (int(weights.size()) != size()) throw std::invalid_argument("the weights do not fit");
    std::vector<float> factors;
    for (float weight : weights) factors.push_back(std::exp(std::fmin(std::fmax(weight, -MOST_WEIGHT), MOST_WEIGHT)));
    const std::vector<int>& shared = sharing().weights;
    for (int feature = 0; feature < FEATURES; ++feature) table[feature] = factors[shared[feature]];
}

}  // namespace kropki
