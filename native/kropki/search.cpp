#include "search.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "ladders.h"
#include "playouts.h"

namespace kropki {
namespace {

constexpr std::size_t MAX_NODES = 1 << 20;
constexpr int BREADTH = 40;           // below the root
constexpr int VISITS_TO_GROW = 6;     // before a leaf gets children
constexpr int GAUGING_PLAYOUTS = 16;
constexpr int PLAYOUT_REACH = 3;      // filling the far points too would add only noise
constexpr int LADDER_CHECKS = 16;     // moves, besides those near an enemy ladder, that are checked for safety
constexpr double LADDER_SHARE = 0.4;  // of the time
constexpr double REPORT_SECONDS = 0.1;

// Values lie between -1 and 1, for the seat that made the node's move.
struct Node {
    Point point;
    float prior;
    float bias = 0;  // in dots
    float visits = 0, value = 0, amaf_visits = 0, amaf_value = 0;  // the values are sums
    int first = 0, count = 0;
    double margin = 0;  // a sum of Black's
    bool grown = false;
    bool stop_wins = false;  // for the side to move after it
};

struct Moves {
    Node *first, *last;
    Node* begin() const { return first; }
    Node* end() const { return last; }
};

// The points at most `reach` steps from a live dot, cutting corners; the centre of an empty board.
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

int distance(Point one, Point other) {
    return std::max(std::abs(row_of(one) - row_of(other)), std::abs(column_of(one) - column_of(other)));
}

// How likely a point is to be the move, before any playout; 0 for one that is not worth trying.
float promise(const Board& board, Point point, Point last) {
    const int seat = board.to_move, enemy = seat ^ 1;
    if (int gain = board.gain(point, seat)) return 60.f * float(std::min(gain, 5));
    if (board.in_house(point, seat) || board.in_house(point, enemy)) return 0;
    if (int gain = board.gain(point, enemy)) return 40.f * float(std::min(gain, 5));
    if (is_rash(board, point, seat)) return 0.1f;
    const bool by_friend = board.pattern(point, seat), by_enemy = board.pattern(point, enemy);
    float weight = 0.5f + 0.5f * by_friend + 0.5f * by_enemy + float(by_friend && by_enemy);
    weight += 0.5f * float(urgency(board, point, seat)) + float(board.links(point, seat) + board.links(point, enemy));
    int away = last ? distance(point, last) : MAX_SIDE;
    return weight * (away == 1 ? 4.f : away == 2 ? 2.f : 1.f);
}

class Search {
public:
    Search(const Board& root, const Limits& limits, Bits seed)
        : root(root), board(root), limits(limits), random(seed), zone(zone_of(root, PLAYOUT_REACH)) {}

    Verdict run(const Watch& watch) {
        nodes.push_back({NOWHERE, 1});
        if (!root.over) grow(0, root);
        if (!nodes[0].count) return {NOWHERE, own(board.count()), 0};
        read_ladders();
        gauge();
        int playouts = 0;
        double next_report = REPORT_SECONDS;
        do {
            descend();
            if (++playouts % 16 || !watch || elapsed() < next_report) continue;
            next_report = elapsed() + REPORT_SECONDS;
            if (watch(verdict(playouts))) break;
        } while (playouts < limits.playouts && !is_decided(playouts));
        return verdict(playouts);
    }

private:
    Verdict verdict(int playouts) {
        auto moves = children(0);
        const Node& best = *std::max_element(moves.begin(), moves.end(), [](const Node& one, const Node& other) {
            return std::pair(one.visits, one.value) < std::pair(other.visits, other.value);
        });
        return {best.point, own(best.margin / best.visits), playouts};
    }

    const Board& root;
    Board board;
    const Limits limits;
    Random random;
    const Rows zone;
    const std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
    std::vector<Node> nodes;
    double usual_margin = 0, usual_swing = 1;

    struct Step {
        int node, to_move;
    };
    std::vector<Step> path;

    double own(double margin) const { return root.to_move ? -margin : margin; }
    double elapsed() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(); }
    Moves children(int node) {
        Node* first = nodes.data() + nodes[node].first;
        return {first, first + nodes[node].count};
    }

    // Out of time, or the best move cannot be overtaken in what is left of it.
    bool is_decided(int playouts) {
        double spent = elapsed();
        if (spent >= limits.seconds) return true;
        if (playouts % 256) return false;
        float most = 0, second = 0;
        for (const Node& move : children(0)) {
            second = std::max(second, std::min(most, move.visits));
            most = std::max(most, move.visits);
        }
        return most - second > playouts * (limits.seconds - spent) / spent;
    }

    static void normalise(Moves moves) {
        float total = 0;
        for (const Node& move : moves) total += move.prior;
        for (Node& move : moves) move.prior /= total;
    }

    void grow(int node, const Board& here) {
        const int first = int(nodes.size());
        const Point last = nodes[node].point;
        const Rows near = zone_of(here, 2);
        for (Bits anywhere : {Bits{0}, ~Bits{0}}) {
            for (int y = 1; y <= here.setting.height; ++y) {
                for_each_point(y, (near[y] | anywhere) & here.row(y).free, [&](Point point) {
                    // Chance breaks the many ties.
                    float prior = promise(here, point, last) * float(1 + random.fraction() / 16);
                    if (prior > 0) nodes.push_back({point, prior});
                });
            }
            if (int(nodes.size()) > first) break;
        }
        std::sort(nodes.begin() + first, nodes.end(), [](const Node& a, const Node& b) { return a.prior > b.prior; });
        if (node && int(nodes.size()) > first + BREADTH) nodes.erase(nodes.begin() + first + BREADTH, nodes.end());
        nodes[node].grown = true, nodes[node].first = first, nodes[node].count = int(nodes.size()) - first;
        normalise(children(node));
    }

    // Playouts are too noisy to see a dot or two, so reading gives each root move a head start.
    void read_ladders() {
        const int seat = root.to_move, enemy = seat ^ 1;
        auto in_time = [&] { return elapsed() < LADDER_SHARE * limits.seconds; };
        Ladders ladders(limits.ladder_depth);
        Rows enemy_starts{}, defences{};
        int danger = 0;
        auto fear = [&](Point point, int gain) {
            if (gain > 0) add(enemy_starts, point), add_near(defences, point, 2), danger = std::max(danger, gain);
        };
        for_each_capture(root, enemy, fear);
        for (Node& move : children(0)) {
            move.bias = float(root.gain(move.point, seat));
            if (root.in_house(move.point, enemy) || !in_time()) continue;
            if (!move.bias) move.bias = float(ladders.starting_at(root, seat, move.point));
            if (!root.gain(move.point, enemy)) fear(move.point, ladders.starting_at(root, enemy, move.point));
        }
        int rank = 0;
        for (Node& move : children(0)) {
            bool starts_ladder = move.bias > 0 && !root.gain(move.point, seat);
            if ((rank++ < LADDER_CHECKS || has(defences, move.point)) && !starts_ladder && in_time()) {
                board = root;
                board.play(move.point);
                Rows starts = enemy_starts;
                add_near(starts, move.point, 2);
                if (board.to_move == enemy) move.bias += float(danger - ladders.best(board, enemy, starts));
            }
            if (move.bias > 0) move.prior = std::max(move.prior, 0.05f * std::min(move.bias, 4.f));
            if (move.bias < 0) move.prior /= 4;
            // The sum of three has nearly a normal distribution.
            move.bias += float(2 * limits.noise * (random.fraction() + random.fraction() + random.fraction() - 1.5));
        }
        normalise(children(0));
    }

    // Values are measured from the usual result, so that a player far ahead or behind still fights for each dot.
    void gauge() {
        double sum = 0, squares = 0;
        int count = 0;
        do {
            Placed placed{};
            double margin = play_sensibly(board = root, zone, NOWHERE, random, placed);
            sum += margin, squares += margin * margin;
        } while (++count < GAUGING_PLAYOUTS && elapsed() < 0.6 * limits.seconds);
        usual_margin = sum / count;
        usual_swing = 2 + 2 * std::sqrt(std::max(squares / count - usual_margin * usual_margin, 0.0));
    }

    float value_of(double margin, bool is_certain) const {
        float winner = float((margin > 0) - (margin < 0));
        float spread = float(std::tanh((margin - usual_margin) / usual_swing));
        return is_certain ? 0.9f * winner + 0.1f * spread : 0.1f * winner + 0.9f * spread;
    }

    int select(int node) {
        const Node& parent = nodes[node];
        const auto [exploration, amaf_horizon, bias_horizon, first_play] = limits.style;
        const float curiosity = exploration * std::sqrt(parent.visits + 1), dot = float(1 / usual_swing);
        float sum = 0, count = 1;
        for (const Node& move : children(node)) sum += move.value, count += move.visits;
        const float usual = sum / count;
        const Node* best = nullptr;
        float top = 0;
        for (const Node& move : children(node)) {
            float amaf = (move.amaf_value + usual * first_play) / (move.amaf_visits + first_play);
            float amaf_weight = (move.amaf_visits + first_play) * amaf_horizon / (move.amaf_visits + amaf_horizon);
            float score = (move.value + amaf * amaf_weight) / (move.visits + amaf_weight) +
                          move.bias * dot * bias_horizon / (move.visits + bias_horizon) +
                          curiosity * move.prior / (move.visits + 1);
            if (!best || score > top) best = &move, top = score;
        }
        return int(best - nodes.data());
    }

    void descend() {
        board = root;
        path.clear();
        Placed placed{};
        int node = 0;
        while (nodes[node].count) {
            path.push_back({node, board.to_move});
            node = select(node);
            board.play(nodes[node].point);
            if (board.over) break;
            if (!nodes[node].visits && board.setting.rules.can_stop)
                nodes[node].stop_wins = (board.to_move ? -1 : 1) * board.stopping_margin() > 0;
            bool is_ripe = !nodes[node].grown && nodes[node].visits >= VISITS_TO_GROW && nodes.size() < MAX_NODES;
            if (is_ripe && !nodes[node].stop_wins) grow(node, board);
        }
        const bool stops = nodes[node].stop_wins, is_certain = stops || board.over;
        const double margin =
            stops ? board.stopping_margin() : play_sensibly(board, zone, nodes[node].point, random, placed);
        const float blacks_value = value_of(margin, is_certain);
        for (auto step = path.rbegin(); step != path.rend(); node = step++->node) {
            const float value = step->to_move ? -blacks_value : blacks_value;
            Node& made = nodes[node];
            made.visits += 1, made.value += value, made.margin += margin;
            add(placed[step->to_move], made.point);
            // A winning stop depends on the order of the moves before it.
            for (Node& move : children(step->node)) {
                float played = !stops && has(placed[step->to_move], move.point);
                move.amaf_visits += played, move.amaf_value += played * value;
            }
        }
        nodes[0].visits += 1;
    }
};

}  // namespace

Verdict search(const Board& board, const Limits& limits, Bits seed, const Watch& watch) {
    return Search(board, limits, seed).run(watch);
}

}  // namespace kropki
