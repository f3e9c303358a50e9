// The expected final margin, by a small network in whole numbers.
//
// In each view, the rows of the patterns that are on the board are added up and clipped. The sum of the eight views
// and a few counts then pass through one more layer, whose weights depend on the stage of the game.
#pragma once

#include <cmath>
#include <cstring>
#include <stdexcept>

#include "pages.hpp"
#include "patterns.hpp"

namespace {

constexpr int DISC = 64;  // a disc, in the search's scores
constexpr int WIDTH = 32, COUNTS = 8, INPUTS = WIDTH + COUNTS, HIDDEN = 16, STAGES = 8;
constexpr int PHASES = 64;  // each has a row of its own, for how full the board is and who moves last

// What stands for 1 in each kind of number.
constexpr int ROW_ONE = 128, INPUT_ONE = 2 * ROW_ONE, WEIGHT_ONE = 2048, HIDDEN_ONE = 1024;
constexpr int CLIP = 127;

using Counts = std::array<std::int16_t, COUNTS>;

// What the network is shown of a position, apart from the patterns' codes.
template <class Bits>
class Features {
public:
    const Board<Bits>& board;
    const Patterns<Bits> patterns;

    explicit Features(const Board<Bits>& board) : board(board), patterns(board),
        share(256 * 8 * INPUT_ONE / board.size) {
        for (int n = 0; n <= board.size; ++n) {
            phases[n] = std::uint8_t(std::min(n / 2 * PHASES / (board.size - 2), PHASES / 2 - 1) * 2 + n % 2);
            roots[n] = std::int16_t(INPUT_ONE * (std::sqrt(n * 64.0 / board.size) - 2.5));
        }
    }

    int rows() const { return patterns.rows + PHASES; }
    int phase_row(int empties) const { return patterns.rows + phases[empties]; }
    int stage(int empties) const { return phases[empties] / (PHASES / STAGES); }
    // The discs that an output of 1 stands for. It grows with the board, so that one board can learn from another.
    int unit() const { return 2 * board.side; }

    Counts counts(const Discs<Bits>& discs, int empties, const Bits& moves, const Bits& replies) const {
        Bits frontier = around(board.empty(discs));
        int own = count(frontier & discs.own), other = count(frontier & discs.other);
        return {INPUT_ONE,
                std::int16_t(empties & 1 ? INPUT_ONE / 2 : -INPUT_ONE / 2),
                roots[count(moves)],
                roots[count(replies)],
                std::int16_t(share * count(moves & replies) >> 8),
                std::int16_t(share * (own - other) >> 8),
                std::int16_t((share * (own + other) >> 9) - INPUT_ONE),
                std::int16_t(share * (count(discs.own) - count(discs.other)) >> 9)};
    }

private:
    int share;
    std::uint8_t phases[Layout<Bits>::size + 1] = {};
    std::int16_t roots[Layout<Bits>::size + 1] = {};
};

struct alignas(32) Row {
    std::int8_t of[WIDTH];
};

struct alignas(32) Head {
    std::int16_t hidden[INPUTS / 2][HIDDEN][2];  // inputs go in pairs, as the processor multiplies them
    std::int16_t output[HIDDEN];
};

template <class Bits>
class Evaluation : public Features<Bits> {
public:
    using Features<Bits>::board, Features<Bits>::patterns;
    const int sign;  // -1 in anti games

    // `stored` is the rows, and then the heads with each number's low byte first.
    Evaluation(const Board<Bits>& board, bool anti, const std::uint8_t* stored, size_t size)
        : Features<Bits>(board), sign(anti ? -1 : 1), table(this->rows()) {
        size_t in_rows = this->rows() * sizeof(Row);
        if (size != in_rows + sizeof heads) throw std::invalid_argument("the weights do not fit the board");
        std::memcpy(&table[0], stored, in_rows);
        std::vector<std::int16_t> numbers;
        for (size_t i = in_rows; i < size; i += 2) numbers.push_back(std::int16_t(stored[i] | stored[i + 1] << 8));
        std::memcpy(heads, numbers.data(), sizeof heads);
    }

    int final_margin(const Discs<Bits>& discs) const { return sign * board.lead(discs); }

    // `moves` are the mover's.
    int score(const Discs<Bits>& discs, const Codes<Bits>& codes, int empties, const Bits& moves) const {
        Bits replies = board.moves(discs.passed());
        if (!moves) return replies ? -score(discs.passed(), patterns.passed(codes), empties, replies)
                                   : DISC * final_margin(discs);
        const Access access[2] = {patterns.access(moves), patterns.access(replies)};
        std::int64_t sum = output(codes, access, this->counts(discs, empties, moves, replies), empties);
        // A guess never equals a certain wipe-out.
        int most = DISC * (board.size - 1);
        return std::clamp(int(sum * DISC * this->unit() / (WEIGHT_ONE * HIDDEN_ONE)), -most, most);
    }

private:
    // Hidden unit 0 is not cut off at zero, and so carries whatever is linear.
    static constexpr int HIDDEN_SHIFT = std::countr_zero(unsigned(INPUT_ONE * WEIGHT_ONE / HIDDEN_ONE));

    Pages<Row> table;
    Head heads[STAGES];

#ifdef PLYHALL_AVX2
    template <class Type>
    static __m256i load(const Type* from) {
        return _mm256_load_si256(reinterpret_cast<const __m256i*>(from));
    }

    int output(const Codes<Bits>& codes, const Access (&access)[2], const Counts& counts, int empties) const {
        const __m256i zero = _mm256_setzero_si256();
        __m256i views[VIEWS];
        for (int view = 0; view < VIEWS; ++view) {
            __m256i own = load(&table[patterns.first_access[0]] + access[0].of[view]);
            views[view] = _mm256_adds_epi8(load(&table[this->phase_row(empties)]), own);
            views[view] = _mm256_adds_epi8(views[view], load(&table[patterns.first_access[1]] + access[1].of[view]));
        }
        for (int shape = 0; shape < SHAPES<Bits>; ++shape) {
            const Row* centre = &table[patterns.centre[shape]];
            for (int view = 0; view < VIEWS; ++view)
                views[view] = _mm256_adds_epi8(views[view], load(centre + codes.of[shape * VIEWS + view]));
        }
        __m256i low = zero, high = zero;
        for (int view = 0; view < VIEWS; view += 2) {
            __m256i two = _mm256_add_epi8(_mm256_max_epi8(views[view], zero), _mm256_max_epi8(views[view + 1], zero));
            low = _mm256_add_epi16(low, _mm256_cvtepu8_epi16(_mm256_castsi256_si128(two)));
            high = _mm256_add_epi16(high, _mm256_cvtepu8_epi16(_mm256_extracti128_si256(two, 1)));
        }
        alignas(32) std::int32_t pairs[INPUTS / 2];
        std::memcpy(pairs, &low, 32), std::memcpy(pairs + 8, &high, 32), std::memcpy(pairs + 16, &counts, 16);
        asm("" : "+m"(pairs));  // a broadcast is quicker from memory than from a register
        const Head& head = heads[this->stage(empties)];
        low = high = zero;
        for (int pair = 0; pair < INPUTS / 2; ++pair) {
            __m256i inputs = _mm256_set1_epi32(pairs[pair]);
            low = _mm256_add_epi32(low, _mm256_madd_epi16(inputs, load(head.hidden[pair][0])));
            high = _mm256_add_epi32(high, _mm256_madd_epi16(inputs, load(head.hidden[pair][8])));
        }
        __m256i hidden =
            _mm256_packs_epi32(_mm256_srai_epi32(low, HIDDEN_SHIFT), _mm256_srai_epi32(high, HIDDEN_SHIFT));
        hidden = _mm256_max_epi16(_mm256_permute4x64_epi64(hidden, 0xd8), _mm256_setr_epi64x(0x8000, 0, 0, 0));
        __m256i terms = _mm256_madd_epi16(hidden, load(head.output));
        __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(terms), _mm256_extracti128_si256(terms, 1));
        sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
        return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
    }
#else
    int output(const Codes<Bits>& codes, const Access (&access)[2], const Counts& counts, int empties) const {
        std::int16_t inputs[INPUTS] = {};
        for (int view = 0; view < VIEWS; ++view) {
            std::int16_t sum[WIDTH] = {};
            auto add = [&](int row) {
                const Row added = table[row];
                for (int i = 0; i < WIDTH; ++i)
                    sum[i] = std::min<std::int16_t>(std::max<std::int16_t>(sum[i] + added.of[i], -CLIP - 1), CLIP);
            };
            add(this->phase_row(empties));
            for (int side : {0, 1}) add(patterns.first_access[side] + access[side].of[view]);
            for (int shape = 0; shape < SHAPES<Bits>; ++shape)
                add(patterns.centre[shape] + codes.of[shape * VIEWS + view]);
            for (int i = 0; i < WIDTH; ++i) inputs[i] += std::max<std::int16_t>(sum[i], 0);
        }
        std::copy(counts.begin(), counts.end(), inputs + WIDTH);
        const Head& head = heads[this->stage(empties)];
        int hidden[HIDDEN] = {};
        for (int pair = 0; pair < INPUTS / 2; ++pair)
            for (int i = 0; i < HIDDEN; ++i)
                hidden[i] += inputs[2 * pair] * head.hidden[pair][i][0] + inputs[2 * pair + 1] *
                    head.hidden[pair][i][1];
        unsigned sum = 0;  // it wraps round, as the vector code does
        for (int i = 0; i < HIDDEN; ++i)
            sum += unsigned(std::clamp(hidden[i] >> HIDDEN_SHIFT, i ? 0 : -32768, 32767) * head.output[i]);
        return int(sum);
    }
#endif
};

}  // namespace
