#include "ladders.h"

#include <algorithm>

#include "playouts.h"

namespace kropki {
namespace {

constexpr int BUDGET = 400;
constexpr int MAX_REPLIES = 8;

}  // namespace

void add_near(Rows& set, Point point, int reach) {
    for (int y = std::max(row_of(point) - reach, 1); y <= std::min(row_of(point) + reach, MAX_SIDE); ++y)
        set[y] |= columns_near(point, reach);
}

int Ladders::starting_at(const Board& board, int seat, Point point) {
    budget = BUDGET;
    int at_hand = 0;  // with a capture at hand, any move would look like a threat
    for_each_capture(board, seat, [&](Point, int gain) { at_hand = std::max(at_hand, gain); });
    int gain = threaten(board, seat, point, at_hand, 0);
    return gain > at_hand ? gain : 0;
}

int Ladders::best(const Board& board, int seat, const Rows& starts) {
    budget = BUDGET;
    return attack(board, seat, starts, 0);
}

Board& Ladders::after(const Board& board, int seat, Point point, int ply) {
    --budget;
    Board& next = ply < int(boards.size()) ? boards[ply] = board : boards.emplace_back(board);
    next.to_move = seat;
    next.play(point);
    return next;
}

int Ladders::attack(const Board& board, int seat, const Rows& starts, int ply) {
    if (board.over) return 0;
    int best = 0;
    for_each_capture(board, seat, [&](Point, int gain) { best = std::max(best, gain); });
    for (int y = 1; y <= board.setting.height && ply < 2 * depth; ++y) {
        for_each_point(y, starts[y] & board.neutral(y), [&](Point point) {
            if (budget > 0) best = std::max(best, threaten(board, seat, point, best, ply));
        });
    }
    return best;
}

// A result of at most `floor` means only that the move is no better than that.
int Ladders::threaten(const Board& board, int seat, Point point, int floor, int ply) {
    if (!board.pattern(point, seat)) return 0;  // a dot that touches no friend is two moves from any ring
    const Board& threatened = after(board, seat, point, ply);
    if (threatened.over || threatened.to_move == seat) return 0;
    Point replies[MAX_REPLIES];
    int count = 0, value = 0;
    auto note = [&](Point reply, int) {
        if (count < MAX_REPLIES) replies[count++] = reply;
    };
    // The defender may also give the dots up, so the threat's size is the most that can be won.
    for_each_capture(threatened, seat, [&](Point reply, int gain) {
        note(reply, gain);
        value = std::max(value, gain);
    });
    if (value <= floor) return 0;
    for_each_capture(threatened, seat ^ 1, note);
    for (int n = 0; n < count && value > floor; ++n) {
        const Board& parried = after(threatened, seat ^ 1, replies[n], ply + 1);
        Rows starts{};
        add_near(starts, point, 1), add_near(starts, replies[n], 2);
        value = std::min(value, parried.lead_of(seat) - board.lead_of(seat) + attack(parried, seat, starts, ply + 2));
    }
    return value;
}

}  // namespace kropki
