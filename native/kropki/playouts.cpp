#include "playouts.h"

#include <algorithm>

namespace kropki {
namespace {

constexpr int ELSEWHERE = 2;  // the points drawn at random for each move

template <class Visit>
void for_each_row_near(const Board& board, Point point, Visit visit) {
    for (int y = std::max(row_of(point) - 1, 1); y <= std::min(row_of(point) + 1, board.setting.height); ++y) visit(y);
}

}  // namespace

RandomPlayouts::RandomPlayouts(const Board& start, Bits seed) : start(start), board(start), random(seed) {
    for (int y = 1; y <= start.setting.height; ++y)
        for_each_point(y, start.row(y).free, [&](Point point) { free_points.push_back(std::int16_t(point)); });
}

Rows zone_of(const Board& board, int reach) {
    const int height = board.setting.height;
    Rows zone{};
    for (int y = 1; y <= height; ++y) zone[y] = board.row(y).live[0] | board.row(y).live[1];
    if (zone == Rows{}) add(zone, point_at(board.setting.width / 2 + 1, height / 2 + 1));
    for (int step = 0; step < reach; ++step) {
        Rows wide{}, before = zone;
        for (int y = 1; y <= height; ++y) wide[y] = before[y] | before[y] << 1 | before[y] >> 1;
        const Rows& beside = step % 2 ? before : wide;
        for (int y = 1; y <= height; ++y) zone[y] = (wide[y] | beside[y - 1] | beside[y + 1]) & board.setting.columns;
    }
    return zone;
}

void Playout::Threats::note(Point point) {
    if (size < CAPACITY && std::find(points, points + size, point) == points + size) points[size++] = point;
}

// The one that gains most now. Those that have lapsed are forgotten.
Point Playout::Threats::best(const Board& board, int seat, int& gain) {
    Point found = NOWHERE;
    gain = 0;
    for (int n = size; n--;) {
        int now = board.is_free(points[n]) ? board.gain(points[n], seat) : 0;
        if (now > gain) found = points[n], gain = now;
        if (!now) points[n] = points[--size];
    }
    return found;
}

Playout::Playout(Board& board, const Patterns& earlier, const Policy& policy, const Rows& zone, Point last,
                 Random& random)
    : board(board), patterns(earlier), policy(policy), zone(zone), last(last), random(random) {
    patterns.follow(board);
    for (int seat : {0, 1}) for_each_capture(board, seat, [&](Point point, int) { threats[seat].note(point); });
}

Point Playout::draw() {
    for (;;) {
        // Refilling finds the points of houses that have been broken open.
        for (int y = in_bag ? ROWS : 1; y <= board.setting.height; ++y)
            for_each_point(y, board.neutral(y) & zone[y], [&](Point point) { bag[in_bag++] = std::int16_t(point); });
        if (!in_bag) return NOWHERE;
        std::int16_t& drawn = bag[random.below(in_bag)];
        if (board.neutral(row_of(drawn)) & bit_of(drawn)) return drawn;
        drawn = bag[--in_bag];
    }
}

bool Playout::step() {
    if (board.over) return false;
    const int seat = board.to_move;
    int size = 0;
    float total = 0;
    auto offer = [&](Point point, int reason) {
        options.points[size] = point;
        options.features[size] = Policy::features(board, patterns, point, reason);
        total += policy.odds(options.features[size]);
        options.bounds[size++] = total;
    };
    int gain;
    if (Point point = threats[seat].best(board, seat, gain)) offer(point, by_gain(CAPTURE, gain));
    if (Point point = threats[seat ^ 1].best(board, seat ^ 1, gain)) offer(point, by_gain(PARRY, gain));
    for (int n = 0; n < ELSEWHERE; ++n)
        if (Point point = draw()) offer(point, ANYWHERE);
    if (!size) return false;
    if (last) {
        for_each_row_near(board, last, [&](int y) {
            for_each_point(y, board.neutral(y) & zone[y] & columns_near(last, 1), [&](Point point) {
                offer(point, y == row_of(last) || column_of(point) == column_of(last) ? BESIDE_LAST : CORNER_OF_LAST);
            });
        });
    }
    const float drawn = total * float(random.fraction());
    int chosen = 0;
    for (int n = 0; n + 1 < size; ++n) chosen += options.bounds[n] <= drawn;
    options.size = size, options.chosen = chosen;

    const Point point = options.points[chosen];
    const int lead = board.lead, free_count = board.free_count;
    board.play(point);
    patterns.put(point, seat);
    if (board.lead != lead || board.free_count != free_count - 1) patterns.follow(board);
    last = point;
    for_each_row_near(board, point, [&](int y) {
        for_each_point(y, board.joints_of(y, seat) & columns_near(point, 1),
                       [&](Point joint) { threats[seat].note(joint); });
    });
    return true;
}

}  // namespace kropki
