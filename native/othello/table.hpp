// A transposition table that threads share without locks.
#pragma once

#include "pages.hpp"
#include "team.hpp"

namespace {

struct Key {
    u64 place, check;  // two hashes, so that none of the 64 bits compared is spent on choosing the bucket
};

inline Key key_of(const Discs<Narrow>& discs) {
    u64 own = discs.own * 0xbf58476d1ce4e5b9, other = discs.other * 0x94d049bb133111eb;
    u64 check = (own ^ own >> 32) * 0x9e3779b97f4a7c15 + (other ^ other >> 29) * 0xd6e8feb86659fd93;
    return {(check >> 32) ^ (own >> 37), check};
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
    std::uint8_t cell = PASS, depth = 0;  // no search of depth 0 is stored
    std::uint16_t age = 0;
};

class Table {
public:
    explicit Table(int bits) : mask((u64{1} << bits) - 1), buckets(mask + 1) {}

    int bits() const { return count(mask); }
    // What earlier searches left is still found, but is the first to be replaced.
    void grow_older() { ++age; }
    void fetch(const Key& key) const { prefetch(&buckets[key.place & mask]); }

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
            int worth = old.depth + (old.age == age ? 256 : 0);
            if (worth < shallowest) shallowest = worth, chosen = &slot;
        }
        auto score = std::int16_t(best.score);
        if (score > alpha) known.lower = score, known.upper = std::max(known.upper, score);
        if (score < beta) known.upper = score, known.lower = std::min(known.lower, score);
        if (score > alpha) known.cell = std::uint8_t(best.cell);
        known.depth = std::uint8_t(depth), known.age = age;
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
    std::uint16_t age = 1;
    Pages<Bucket> buckets;
};

// What one search leaves for the next.
struct Tables {
    std::unique_ptr<Table> midgame, endgame;

    // Clearing a table costs time too, so each is only as big as it has had to be.
    void prepare(int midgame_bits, int endgame_bits) {
        for (auto [table, bits] : {std::pair(&midgame, midgame_bits), {&endgame, endgame_bits}}) {
            if (!*table || (*table)->bits() < bits) table->reset(), *table = std::make_unique<Table>(bits);
            (*table)->grow_older();
        }
    }
};

}  // namespace
