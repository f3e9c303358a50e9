// An incremental board under any of the rule sets. Every move encloses, minimally, all that it can.
//
// Touching dots of one colour share a group, so a dot can close a ring only if it meets a group twice.
// Groups are never split when dots die: that costs a needless flood now and then, but misses no ring.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "rows.h"

namespace kropki {

struct Rules {
    bool punish, holes, add_turn, must_surround, can_pass, can_stop, last_safe, score_territory;
    int instant_win;
    double komi;

    // Whether a free point in a house is worth half a dot: by the count, or as a move to spare.
    bool values_territory() const { return can_pass ? score_territory : !can_stop; }
};

struct Row {
    Bits live[2], free;
    Bits ringed[2];  // cut off from the edge by that seat's live dots; meaningless on dead points and its own dots
    Bits fallen[2];  // dead dots, by colour
    Bits owned[2];   // dead points, by the owner of the outermost base
    Bits lines[4];   // where Holes=0: the drawn segments that run to the right, down-right, down and down-left
};

class Board {
public:
    // `text` is the rows of a position's text. Throws std::invalid_argument.
    Board(const std::string& text, int to_move, const Rules& rules, const std::vector<std::vector<Point>>& chains);
    Board(const Board& other) { *this = other; }
    Board& operator=(const Board& other);

    struct {
        Rules rules;
        int width, height;
        Bits columns, sides;
    } setting;
    int to_move, free_count;
    int lead;  // Black's, in captures
    bool over;

    const Row& row(int y) const { return rows[y]; }
    bool is_free(Point point) const { return rows[row_of(point)].free & bit_of(point); }
    bool in_house(Point point, int seat) const { return rows[row_of(point)].ringed[seat] & bit_of(point); }
    Bits neutral(int y) const { return rows[y].free & ~(rows[y].ringed[0] | rows[y].ringed[1]); }
    int lead_of(int seat) const { return seat ? -lead : lead; }
    std::string text() const;

    // The 3x3 pattern of a seat's live dots round a point of the board.
    int pattern(Point point, int seat) const {
        const Row* near = &rows[row_of(point) - 1];
        int shift = column_of(point) - 1;
        return int((near[0].live[seat] >> shift & 7) | (near[1].live[seat] >> shift & 7) << 3 |
                   (near[2].live[seat] >> shift & 7) << 6);
    }

    // The free points of a row at which `seat` might close a ring.
    Bits joints_of(int y, int seat) const {
        const Row& here = rows[y];
        return joints(rows[y - 1].live[seat], here.live[seat], rows[y + 1].live[seat]) & here.free & ~here.ringed[seat];
    }

    // The point must be free, and the game not over.
    void play(Point point) {
        int seat = to_move;
        Row& here = rows[row_of(point)];
        const Ring& ring = RINGS[pattern(point, seat)];
        here.live[seat] |= bit_of(point);
        here.free ^= bit_of(point);
        --free_count;
        groups[point] = std::int16_t(point);
        groups[point] = groups[point + ring.arc[0]];
        if (ring.arcs > 1) join(point, ring);
        to_move ^= 1;
        if (has_prey[seat] | in_house(point, seat ^ 1) | !free_count) finish_move(point, seat);
    }

    // A move without a dot, which only encloses. False, with nothing changed, if there is nothing to enclose.
    bool enclose_waiting();
    // The side to move encloses what it can, and stops.
    void stop();

    // About how much a dot of `seat` on a free point would add to its lead by closing rings.
    int gain(Point point, int seat) const;
    // For a dot on a free point with this pattern round it: 2 if it might close a ring, else 1 if it would join groups.
    int joining(Point point, int pattern) const {
        const Ring& ring = RINGS[pattern];
        return ring.arcs < 2 ? 0 : rings_at_most(point, ring) ? 2 : 1;
    }
    // A seat's dots and bases that are not tied to the edge.
    Area loose(int seat) const;

    int territory() const;           // Black's lead in the free points of houses, where those are worth something
    double margin() const;           // Black's, after komi, in a game that is over
    double stopping_margin() const;  // Black's, after komi, if the side to move stops
    double pool_margin() const;      // Black's, after komi, with each pool counted as a base
    double count();                  // Black's, after komi, when only houses are left to play in

private:
    bool has_prey[2];
    bool may_have_holes[2];
    bool won_instantly;
    Row rows[ROWS];
    mutable std::int16_t groups[POINTS];

    Point group_of(Point point) const {
        while (groups[point] != point) point = groups[point] = groups[groups[point]];
        return point;
    }

    void read(const std::string& text);
    int rings_at_most(Point point, const Ring& ring) const;
    bool flood(Area& area, Point seed, int seat, Point extra_dot) const;
    template <class Visit>
    void for_each_ring(Point point, int seat, int limit, Visit visit) const;
    void join(Point point, const Ring& ring);
    void finish_move(Point point, int seat);
    bool is_won() const;
    bool enclose_prey(int seat);
    void enclose(Point prey, int seat);
    void take(const Area& area, int seat);
    void survey(int seat);
    bool draw(const Point* chain, int length);
    void fill_holes(int seat);
    int worth(int y, Bits points, int seat) const;
};

}  // namespace kropki
