#include "board.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace kropki {
namespace {

// A position's characters: three for each owner (none, Black, White), by the dot (none, Black, White).
constexpr std::string_view MARKS = ".XO+bo-xw";
constexpr int LINE_STEPS[4] = {1, STRIDE + 1, STRIDE, STRIDE - 1};

void require(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}

Area area_of(Point point) {
    Area area;
    int y = area.top = area.bottom = row_of(point);
    area.rows[y - 1] = area.rows[y + 1] = 0;
    area.rows[y] = bit_of(point);
    return area;
}

// Walk clockwise round an area with one hand on the wall. A dot met again closes a spur or loop, which is dropped.
int minimal_chain(const Area& area, Point* chain, Rows& dots) {
    constexpr int steps[4] = {-STRIDE, 1, STRIDE, -1};
    const Point start = point_at(lowest(area.rows[area.top]), area.top);
    int length = 0, side = 0;
    Point inside = start;
    do {
        Point dot = inside + steps[side], ahead = inside + steps[(side + 1) & 3];
        while (has(dots, dot)) {
            Point dropped = chain[--length];
            dots[row_of(dropped)] ^= bit_of(dropped);
        }
        add(dots, chain[length++] = dot);
        if (!has(area.rows, ahead)) {
            side = (side + 1) & 3;
        } else if (has(area.rows, ahead + steps[side])) {
            inside = ahead + steps[side], side = (side + 3) & 3;
        } else {
            inside = ahead;
        }
    } while (inside != start || side);
    return length;
}

}  // namespace

Board::Board(const std::string& text, int seat, const Rules& rules, const std::vector<std::vector<Point>>& chains)
    : setting{rules, 0, 0, 0, 0}, to_move(seat), free_count(0), lead(0), may_have_holes{true, true}, rows{}, groups{} {
    require(seat == 0 || seat == 1, "the side to move is 0 or 1");
    read(text);
    for (int y = 1; y <= setting.height; ++y) {
        for (int colour : {0, 1}) {
            for_each_point(y, rows[y].live[colour], [&](Point point) {
                groups[point] = std::int16_t(point);
                for (int step : LINE_STEPS)
                    if (rows[row_of(point - step)].live[colour] & bit_of(point - step))
                        groups[group_of(point)] = std::int16_t(group_of(point - step));
            });
        }
    }
    for (const auto& chain : chains) {
        Point before = chain.empty() ? NOWHERE : chain.back();
        for (Point dot : chain)
            require(dot >= STRIDE && row_of(dot) <= setting.height && bit_of(dot) & setting.columns,
                    "a chain leaves the board");
        for (Point dot : chain) {
            require(std::count(LINE_STEPS, LINE_STEPS + 4, std::abs(dot - before)), "a chain has a gap");
            before = dot;
        }
        draw(chain.data(), int(chain.size()));
    }
    survey(0), survey(1);
    won_instantly = is_won();
    over = won_instantly || !free_count;
}

void Board::read(const std::string& text) {
    std::size_t width = std::min(text.find('/'), text.size()), height = (text.size() + 1) / (width + 1);
    require(width >= 2 && width <= MAX_SIDE && height >= 2 && height <= MAX_SIDE, "a board has 2 to 52 points a side");
    require(text.size() + 1 == height * (width + 1), "the rows differ in length");
    setting.width = int(width), setting.height = int(height);
    setting.columns = (Bits{2} << width) - 2;
    setting.sides = 2 | Bits{1} << width;
    for (int y = 1; y <= setting.height; ++y) {
        const char* marks = &text[(y - 1) * (width + 1)];
        require(y == 1 || marks[-1] == '/', "the rows differ in length");
        Row& here = rows[y];
        Bits owned[2] = {};
        for (int x = 1; x <= setting.width; ++x) {
            std::size_t state = MARKS.find(marks[x - 1]);
            require(state != MARKS.npos, "a row has an unknown character");
            (state % 3 ? here.live[state % 3 - 1] : here.free) |= Bits{1} << x;
            if (state >= 3) owned[state / 3 - 1] |= Bits{1} << x;
        }
        free_count += count_of(here.free);
        for (int seat : {0, 1}) {
            Area area = area_of(point_at(1, y));
            area.rows[y] = owned[seat];
            take(area, seat);
        }
    }
}

Board& Board::operator=(const Board& other) {
    if (this == &other) return *this;
    setting = other.setting;
    to_move = other.to_move, free_count = other.free_count, lead = other.lead;
    over = other.over, won_instantly = other.won_instantly;
    for (int seat : {0, 1}) has_prey[seat] = other.has_prey[seat], may_have_holes[seat] = other.may_have_holes[seat];
    std::memcpy(rows, other.rows, (setting.height + 2) * sizeof(Row));
    std::memcpy(groups + STRIDE, other.groups + STRIDE, setting.height * STRIDE * sizeof *groups);
    return *this;
}

std::string Board::text() const {
    std::string text;
    for (int y = 1; y <= setting.height; ++y) {
        const Row& here = rows[y];
        if (y > 1) text += '/';
        for (int x = 1; x <= setting.width; ++x) {
            auto which = [&](Bits black, Bits white) { return (black >> x & 1) + 2 * (white >> x & 1); };
            text += MARKS[3 * which(here.owned[0], here.owned[1]) +
                          which(here.live[0] | here.fallen[0], here.live[1] | here.fallen[1])];
        }
    }
    return text;
}

// Flood from a seed through all but `seat`'s live dots and one more. Gives up, with false, at the edge.
bool Board::flood(Area& area, Point seed, int seat, Point extra_dot) const {
    int y = row_of(seed), x = column_of(seed);
    if (x <= 1 || x >= setting.width || y <= 1 || y >= setting.height) return false;
    auto open = [&](int at) { return ~(rows[at].live[seat] | (at == row_of(extra_dot) ? bit_of(extra_dot) : 0)); };
    const bool upwards = 2 * y <= setting.height;  // the nearer edge first
    const Bits edge_rows = 2 | Bits{1} << setting.height;
    Rows& reached = area.rows;
    area.top = area.bottom = y;
    reached[y - 1] = reached[y + 1] = 0;
    reached[y] = bit_of(seed);
    for (Bits due = 0;;) {
        Bits run = reached[y] = spread((reached[y - 1] | reached[y] | reached[y + 1]) & open(y), open(y));
        due |= Bits((run & open(y - 1) & ~reached[y - 1]) != 0) << (y - 1);
        due |= Bits((run & open(y + 1) & ~reached[y + 1]) != 0) << (y + 1);
        if ((run & setting.sides) | (due & edge_rows)) return false;
        if (!due) return true;
        y = upwards ? lowest(due) : highest(due);
        due ^= Bits{1} << y;
        area.top = std::min(area.top, y), area.bottom = std::max(area.bottom, y);
        reached[area.top - 1] = reached[area.bottom + 1] = 0;
    }
}

// Visit the areas, `limit` at most, that a dot on a point outside `seat`'s houses cuts off.
template <class Visit>
void Board::for_each_ring(Point point, int seat, int limit, Visit visit) const {
    const Ring& ring = RINGS[pattern(point, seat)];
    // The most hemmed-in gap is the likeliest to be closed, and an open one is dear to flood.
    int gaps[4];
    for (int n = 0; n < ring.arcs; ++n) {
        Point gap = point + ring.gap[n];
        bool on_board = row_of(gap) >= 1 && row_of(gap) <= setting.height && bit_of(gap) & setting.columns;
        constexpr int BESIDE = 0b010'101'010;
        int walls = on_board ? pattern(gap, seat) : 0;
        gaps[n] = (count_of(walls & BESIDE) * 2 + count_of(walls)) * POINTS + gap;
        for (int at = n; at && gaps[at] > gaps[at - 1]; --at) std::swap(gaps[at], gaps[at - 1]);
    }
    Area area;
    for (int n = 0; n < ring.arcs && limit; ++n) {
        if (flood(area, gaps[n] % POINTS, seat, point)) visit(area), --limit;
    }
}

int Board::rings_at_most(Point point, const Ring& ring) const {
    Point met[4];
    int rings = 0;
    for (int n = 0; n < ring.arcs; ++n) {
        met[n] = group_of(point + ring.arc[n]);
        rings += std::find(met, met + n, met[n]) != met + n;
    }
    return rings;
}

int Board::gain(Point point, int seat) const {
    int limit = in_house(point, seat) ? 0 : rings_at_most(point, RINGS[pattern(point, seat)]), total = 0;
    if (!limit) return 0;
    for_each_ring(point, seat, limit, [&](const Area& area) {
        int prey = 0, freed = 0;
        for (int y = area.top; y <= area.bottom; ++y) {
            prey += count_of(area.rows[y] & rows[y].live[seat ^ 1]);
            if (Bits prisoners = area.rows[y] & rows[y].fallen[seat] & rows[y].owned[seat ^ 1])
                freed += count_of(prisoners);
        }
        if (prey) total += setting.rules.punish ? prey : prey + freed;
    });
    return total;
}

void Board::join(Point point, const Ring& ring) {
    int seat = to_move, limit = 0;
    Point group = group_of(point + ring.arc[0]);
    for (int n = 1; n < ring.arcs; ++n) {
        Point other = group_of(point + ring.arc[n]);
        limit += other == group;
        groups[std::max(group, other)] = std::int16_t(std::min(group, other));
        group = std::min(group, other);
    }
    groups[point] = std::int16_t(group);
    if (!limit || in_house(point, seat)) return;
    for_each_ring(point, seat, limit, [&](const Area& area) {
        for (int y = area.top; y <= area.bottom; ++y) {
            rows[y].ringed[seat] |= area.rows[y];
            has_prey[seat] |= (area.rows[y] & rows[y].live[seat ^ 1]) != 0;
        }
    });
}

bool Board::is_won() const { return setting.rules.instant_win && std::abs(lead) >= setting.rules.instant_win; }

bool Board::enclose_waiting() {
    if (setting.rules.must_surround || !enclose_prey(to_move)) return false;
    if (!setting.rules.add_turn) to_move ^= 1;
    won_instantly = is_won();
    over = won_instantly || !free_count;
    return true;
}

void Board::stop() {
    const int seat = to_move;
    if (enclose_waiting() && won_instantly) return;
    take(loose(seat), seat ^ 1);
    to_move = seat ^ 1, over = true;
}

void Board::finish_move(Point point, int seat) {
    const Rules& rules = setting.rules;
    const int enemy = seat ^ 1;
    if (has_prey[seat] && enclose_prey(seat) && rules.add_turn) to_move = seat;
    won_instantly = is_won();
    if (in_house(point, enemy) && rows[row_of(point)].live[seat] & bit_of(point)) {
        if (free_count) {
            has_prey[enemy] = true;
            if (rules.must_surround) enclose_prey(enemy);
        } else if (!rules.last_safe && (rules.must_surround || !won_instantly)) {
            take(area_of(point), enemy);
        }
        // Without MustSurr, the capture of the last dot belongs to the final count.
        if (rules.must_surround) won_instantly = is_won();
    }
    over = won_instantly || !free_count;
}

// False if there was none, as when the opponent has since captured the whole ring.
bool Board::enclose_prey(int seat) {
    bool found = false;
    for (int y = 2; y < setting.height; ++y) {
        while (Bits prey = rows[y].ringed[seat] & rows[y].live[seat ^ 1])
            enclose(point_at(lowest(prey), y), seat), found = true;
    }
    has_prey[seat] = false;
    if (found && !setting.rules.holes && may_have_holes[seat]) fill_holes(seat);
    return found;
}

void Board::enclose(Point prey, int seat) {
    Area area;
    if (!flood(area, prey, seat, NOWHERE)) {
        // Only dead points that no chain surrounds, which a position's text may have, lead here.
        survey(seat);
        return;
    }
    Point chain[MAX_SIDE * MAX_SIDE];
    Rows dots;
    const int top = area.top - 1, bottom = area.bottom + 1;
    std::fill(&dots[top], &dots[bottom] + 1, 0);
    int length = minimal_chain(area, chain, dots);
    if (length > 4) cut_off(area, top, bottom, [&](int y) { return dots[y]; });
    take(area, seat);
    if (!setting.rules.holes) may_have_holes[seat] |= draw(chain, length);
    // A chain that runs through an enemy house may have broken it open.
    Bits trespassers = 0;
    for (int y = top; y <= bottom; ++y) trespassers |= dots[y] & rows[y].ringed[seat ^ 1];
    if (trespassers) survey(seat ^ 1);
}

// What these points would add to `seat`'s lead if it took them.
int Board::worth(int y, Bits points, int seat) const {
    const Row& here = rows[y];
    const int enemy = seat ^ 1;
    if (setting.rules.punish) return count_of(points & here.live[enemy]) - count_of(points & here.live[seat]);
    return count_of(points & (here.live[enemy] | ((here.fallen[0] | here.fallen[1]) & here.owned[enemy])));
}

void Board::take(const Area& area, int seat) {
    for (int y = area.top; y <= area.bottom; ++y) {
        Row& here = rows[y];
        const Bits points = area.rows[y];
        lead += (seat ? -1 : 1) * worth(y, points, seat);
        free_count -= count_of(here.free & points);
        here.free &= ~points;
        for (int colour : {0, 1}) {
            here.fallen[colour] |= here.live[colour] & points;
            here.live[colour] &= ~points;
        }
        here.owned[seat] |= points;
        here.owned[seat ^ 1] &= ~points;
    }
}

// Find a seat's houses and prey afresh.
void Board::survey(int seat) {
    Area area;
    cut_off(area, 1, setting.height, [&](int y) { return rows[y].live[seat]; });
    has_prey[seat] = false;
    for (int y = 1; y <= setting.height; ++y) {
        rows[y].ringed[seat] = area.rows[y];
        has_prey[seat] |= (area.rows[y] & rows[y].live[seat ^ 1]) != 0;
    }
}

// Returns whether the chain comes near an older one, without which it can make no hole.
bool Board::draw(const Point* chain, int length) {
    Bits nearby = 0;
    for (int n = 0; n < length; ++n) {
        // A line is kept at its upper or left end, and a dot beside a diagonal already closes the gap.
        for (int y = row_of(chain[n]) - 1; y <= row_of(chain[n]); ++y) {
            for (Bits starts : rows[y].lines) nearby |= starts & columns_near(chain[n], 1);
        }
    }
    for (int n = 0; n < length; ++n) {
        auto [first, last] = std::minmax(chain[n], chain[(n + 1) % length]);
        rows[row_of(first)].lines[std::find(LINE_STEPS, LINE_STEPS + 4, last - first) - LINE_STEPS] |= bit_of(first);
    }
    return nearby;
}

// Lines, unlike dots, leave gaps between them. On a grid twice as fine, a line is its two ends and its midpoint.
void Board::fill_holes(int seat) {
    may_have_holes[seat] = false;
    const int stride = 2 * setting.width + 1;
    auto fine = [&](Point point) { return (2 * row_of(point) - 1) * stride + 2 * column_of(point) - 1; };
    std::vector<char> closed(stride * (2 * setting.height + 1));
    for (int y = 1; y <= setting.height; ++y) {
        for (int way = 0; way < 4; ++way) {
            for_each_point(y, rows[y].lines[way] & rows[y].live[seat], [&](Point first) {
                Point last = first + LINE_STEPS[way];
                if (rows[row_of(last)].live[seat] & bit_of(last))
                    closed[fine(first)] = closed[fine(last)] = closed[(fine(first) + fine(last)) / 2] = true;
            });
        }
    }
    for (std::vector<int> due{0}; !due.empty();) {
        int at = due.back();
        due.pop_back();
        for (int next : {at - stride, at - 1, at + 1, at + stride}) {
            if (next >= 0 && next < int(closed.size()) && !closed[next]) closed[next] = true, due.push_back(next);
        }
    }
    Area holes{{}, 1, setting.height};
    bool found = false;
    for (int y = 1; y <= setting.height; ++y) {
        for_each_point(y, setting.columns & ~rows[y].owned[seat], [&](Point point) {
            if (!closed[fine(point)]) add(holes.rows, point), found = true;
        });
    }
    if (found) take(holes, seat), survey(0), survey(1);
}

double Board::margin() const { return won_instantly ? lead : lead - setting.rules.komi; }

Area Board::loose(int seat) const {
    Area area;
    cut_off(area, 1, setting.height, [&](int y) { return setting.columns & ~(rows[y].live[seat] | rows[y].owned[seat]); });
    return area;
}

double Board::pool_margin() const {
    Area ringed[2], pools[2];
    for (int seat : {0, 1}) cut_off(ringed[seat], 1, setting.height, [&](int y) { return rows[y].live[seat]; });
    for (int seat : {0, 1})
        cut_off(pools[seat], 1, setting.height, [&](int y) { return rows[y].live[seat] & ~ringed[seat ^ 1].rows[y]; });
    double margin = 0;
    for (int y = 1; y <= setting.height; ++y) {
        const Row& here = rows[y];
        const Bits black = pools[0].rows[y], white = pools[1].rows[y];
        const Bits punished = setting.rules.punish ? here.owned[0] | here.owned[1] : 0;
        const Bits owned[2] = {(here.owned[0] | black) & ~white, (here.owned[1] & ~black) | white};
        auto taken = [&](int seat) {
            return count_of((here.live[seat ^ 1] | here.fallen[seat ^ 1]) & (owned[seat] | punished));
        };
        margin += taken(0) - taken(1) + (count_of(black & here.free) - count_of(white & here.free)) / 2.0;
    }
    return margin - setting.rules.komi;
}

double Board::stopping_margin() const {
    const Area area = loose(to_move);
    int lost = 0;
    for (int y = 1; y <= setting.height; ++y) lost += worth(y, area.rows[y], to_move ^ 1);
    return lead + (to_move ? lost : -lost) - setting.rules.komi;
}

double Board::count() {
    if (over) return margin();
    for (int seat : {to_move, to_move ^ 1}) {
        if (has_prey[seat]) enclose_prey(seat);
    }
    return lead + territory() / 2.0 - setting.rules.komi;
}

int Board::territory() const {
    int points = 0;
    for (int y = 2; setting.rules.values_territory() && y < setting.height; ++y)
        points += count_of(rows[y].free & rows[y].ringed[0]) - count_of(rows[y].free & rows[y].ringed[1]);
    return points;
}

}  // namespace kropki
