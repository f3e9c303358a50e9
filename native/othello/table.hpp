// A transposition table that threads share without locks.
#pragma once

#include <memory>

#include "team.hpp"

namespace {

struct Key {
    u64 place, check;  // two hashes, so that none of the 64 bits compared is spent on choosing the bucket
};

inline Key key_of(const Discs<Narrow>& discs) {
    u64 own = scramble(discs.own), check = scramble(own ^ discs.other);
    return {own + check, check};
}

inline Key key_of(const Discs<Wide>& discs) {
    Key key{};
    for (int i = 0; i < 4; ++i) {
        key.place = scramble(key.place ^ discs.own.word[i]) + discs.other.word[i];
        key.check = scramble(key.check ^ discs.other.word[i]) + discs.own.word[i];
    }
    return {scramble(key.place), scramble(key.check)};
}

struct Known {
    std::int16_t lower = -INFINITE_SCORE, upper = INFINITE_SCORE;
    std::uint16_t cell = PASS, depth = 0;  // no search of depth 0 is stored
};

class Table {
public:
    explicit Table(int bits) : mask((u64{1} << bits) - 1), buckets(new Bucket[mask + 1]) {}

    void prefetch([[maybe_unused]] const Key& key) const {
#ifdef __GNUC__
        __builtin_prefetch(&buckets[key.place & mask]);
#endif
    }

    Known find(const Key& key) const {
        for (const Slot& slot : buckets[key.place & mask].slots) {
            u64 data = slot.data.load(relaxed);
            if ((slot.seal.load(relaxed) ^ data) == key.check && data) return std::bit_cast<Known>(data);
        }
        return {};
    }

    // Keeps the result of a search with the window (alpha, beta), in place of the shallowest one.
    void keep(const Key& key, int depth, int alpha, int beta, Best best) {
        Slot* chosen = nullptr;
        Known known;
        int shallowest = 1 << 16;
        for (Slot& slot : buckets[key.place & mask].slots) {
            u64 data = slot.data.load(relaxed);
            Known old = std::bit_cast<Known>(data);
            if ((slot.seal.load(relaxed) ^ data) == key.check && data) {
                if (old.depth > depth) return;
                if (old.depth == depth) known = old;
                known.cell = old.cell;
                chosen = &slot;
                break;
            }
            if (old.depth < shallowest) shallowest = old.depth, chosen = &slot;
        }
        auto score = std::int16_t(best.score);
        if (score > alpha) known.lower = score, known.upper = std::max(known.upper, score);
        if (score < beta) known.upper = score, known.lower = std::min(known.lower, score);
        if (score > alpha) known.cell = std::uint16_t(best.cell);
        known.depth = std::uint16_t(depth);
        u64 data = std::bit_cast<u64>(known);
        chosen->data.store(data, relaxed);
        chosen->seal.store(key.check ^ data, relaxed);
    }

    void clear() {
        for (u64 i = 0; i <= mask; ++i)
            for (Slot& slot : buckets[i].slots) slot.data.store(0, relaxed);
    }

private:
    static constexpr auto relaxed = std::memory_order_relaxed;

    // The seal is the key's check XOR the data, so a slot that two threads wrote at once matches neither.
    struct Slot {
        std::atomic<u64> seal = 0, data = 0;
    };
    struct alignas(64) Bucket {
        Slot slots[4];
    };

    u64 mask;
    std::unique_ptr<Bucket[]> buckets;
};

}  // namespace
