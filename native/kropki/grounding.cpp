#include "grounding.h"

#include <deque>

namespace kropki {
namespace {

constexpr int SIDES[4] = {-STRIDE, 1, STRIDE, -1};
constexpr int NO_WAY = 10'000;

}  // namespace

Rows grounding_moves(const Board& board) {
    const int seat = board.to_move, width = board.setting.width, height = board.setting.height;
    Rows held{}, open{};
    for (int y = 1; y <= height; ++y) {
        const Row& row = board.row(y);
        held[y] = row.live[seat] | row.owned[seat], open[y] = row.free & ~row.ringed[seat ^ 1];
    }
    // The dots that it takes to tie each point to the edge, its own included.
    std::vector<int> cost(POINTS, NO_WAY);
    std::deque<Point> due;
    auto reach = [&](Point point, int so_far) {
        const bool is_open = has(open, point);
        if ((!is_open && !has(held, point)) || so_far + is_open >= cost[point]) return;
        cost[point] = so_far + is_open;
        is_open ? due.push_back(point) : due.push_front(point);
    };
    for (int x = 1; x <= width; ++x) reach(point_at(x, 1), 0), reach(point_at(x, height), 0);
    for (int y = 1; y <= height; ++y) reach(point_at(1, y), 0), reach(point_at(width, y), 0);
    while (!due.empty()) {
        const Point point = due.front();
        due.pop_front();
        for (int side : SIDES) reach(point + side, cost[point]);
    }

    Rows best{}, seen{};
    float most = 0;
    for (int y = 1; y <= height; ++y) {
        for_each_point(y, held[y], [&](Point first) {
            if (has(seen, first) || !cost[first] || cost[first] == NO_WAY) return;
            Rows steps{};
            int size = 0;
            add(seen, first);
            for (std::vector<Point> group{first}; !group.empty(); ++size) {
                const Point point = group.back();
                group.pop_back();
                for (int side : SIDES) {
                    const Point next = point + side;
                    if (has(held, next) && !has(seen, next)) add(seen, next), group.push_back(next);
                    if (has(open, next) && cost[next] == cost[first]) add(steps, next);
                }
            }
            if (float worth = float(size) / float(cost[first]); worth > most) most = worth, best = steps;
        });
    }
    return best;
}

}  // namespace kropki
