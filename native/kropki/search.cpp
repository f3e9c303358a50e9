#include "search.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "grounding.h"
#include "ladders.h"

namespace kropki {
namespace {

constexpr std::size_t MAX_NODES = 1 << 20;
constexpr int BREADTH = 40;           // below the root
constexpr int VISITS_TO_GROW = 6;     // before a leaf gets children
constexpr int GAUGING_PLAYOUTS = 16;
constexpr int LADDER_CHECKS = 16;     // moves, besides those near an enemy ladder, that are checked for safety
constexpr double LADDER_SHARE = 0.4;  // of the time
constexpr int LINE_VISITS = 8;        // for a move to be part of the expected line

struct Moves {
    Node *first, *last;
    Node* begin() const { return first; }
    Node* end() const { return last; }
};

int distance(Point one, Point other) {
    return std::max(std::abs(row_of(one) - row_of(other)), std::abs(column_of(one) - column_of(other)));
}

bool have_same_dots(const Board& one, const Board& other) {
    if (one.setting.width != other.setting.width || one.setting.height != other.setting.height) return false;
    for (int y = 1; y <= one.setting.height; ++y) {
        const Row &a = one.row(y), &b = other.row(y);
        if (a.free != b.free || a.live[0] != b.live[0] || a.live[1] != b.live[1]) return false;
    }
    return one.to_move == other.to_move && one.lead == other.lead;
}

// Threads share one tree. They hold its lock while they go down and up it, but not for a playout.
class Search {
public:
    Search(const Board& root, Point last_dot, const Policy& policy, Tree& tree, const Limits& limits, Bits seed)
        : root(root), last_dot(last_dot), policy(policy), tree(tree), nodes(tree.nodes), limits(limits), random(seed),
          zone(zone_of(root, PLAYOUT_REACH)) {}

    Verdict run(const Watch& watch) {
        const bool is_gauged = plant();
        if (!nodes[0].count) return {{{NOWHERE, own(Board(root).count()), 0, {}}}, 0};
        read_ladders();
        if (!is_gauged) gauge();
        favour_grounding();
        tree.root = root;

        struct Helpers : std::vector<std::thread> {
            Search& search;
            ~Helpers() {
                search.is_over = true;
                for (std::thread& helper : *this) helper.join();
            }
        };
        {
            Helpers helpers{{}, *this};
            try {
                for (int n = 1; n < limits.threads; ++n)
                    helpers.emplace_back([this, seed = Random(seed_for(n)).next()] { work(Random(seed), {}); });
            } catch (const std::system_error&) {
                // The threads that did start are enough.
            }
            work(Random(seed_for(0)), watch);
        }
        return verdict();
    }

private:
    struct Step {
        int node, to_move;
    };

    const Board root;
    const Patterns root_patterns{root};
    const Point last_dot;
    const Policy& policy;
    Tree& tree;
    std::vector<Node>& nodes;
    const Limits limits;
    Random random;
    const Bits first_seed = random.next();
    const Rows zone;
    const std::chrono::steady_clock::time_point began = std::chrono::steady_clock::now();
    std::mutex mutex;  // guards the tree, `random` and `playouts`
    int playouts = 0;
    std::atomic<bool> is_over = false;

    Bits seed_for(int thread) const { return first_seed + Bits(thread); }
    double own(double margin) const { return root.to_move ? -margin : margin; }
    double elapsed() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count(); }

    // It is usually free again sooner than a sleeping thread would wake.
    std::unique_lock<std::mutex> locked() {
        for (int tries = 0; tries < 2000; ++tries)
            if (mutex.try_lock()) return {mutex, std::adopt_lock};
        return std::unique_lock(mutex);
    }

    Moves children(int node) {
        Node* first = nodes.data() + nodes[node].first;
        return {first, first + nodes[node].count};
    }

    // The node of the old tree that stands for the new root, or -1.
    int find_root(int node, const Board& board, int plies) {
        if (have_same_dots(board, root)) return node;
        for (const Node& move : children(node)) {
            if (!plies || !move.grown || root.is_free(move.point)) continue;
            Board next = board;
            next.play(move.point);
            if (int found = find_root(int(&move - nodes.data()), next, plies - 1); found >= 0) return found;
        }
        return -1;
    }

    // Grows the root, and puts under it what the last search knew. Returns whether that was anything.
    bool plant() {
        const int kept = tree.root ? find_root(0, *tree.root, 4) : -1;
        const std::vector<Node> old = std::exchange(nodes, {{last_dot, 1}});
        tree.root.reset();
        if (!root.over) grow(0, Board(root), last_dot);
        if (kept < 0 || old[kept].visits < 2 * GAUGING_PLAYOUTS) return false;
        // Values are measured from the usual result, and mean little once that has moved.
        if (std::abs(old[kept].margin / old[kept].visits - tree.usual_margin) > tree.usual_swing / 4) return false;
        const auto first = old.begin() + old[kept].first, last = first + old[kept].count;
        for (Node& move : children(0)) {
            auto known = std::find_if(first, last, [&](const Node& each) { return each.point == move.point; });
            if (known == last) continue;
            const float prior = move.prior;
            move = *known, move.prior = prior, move.bias = 0;
            nodes[0].visits += move.visits, nodes[0].margin += move.margin;
        }
        for (std::size_t n = 1; n < nodes.size(); ++n) {
            const auto from = old.begin() + std::exchange(nodes[n].first, int(nodes.size()));
            nodes.insert(nodes.end(), from, from + nodes[n].count);
        }
        return true;
    }

    Choice choice_of(const Node& move) {
        const double mean = move.margin / move.visits, variance =
            std::max(move.squares / move.visits - mean * mean, 0.0);
        // A few playouts can agree by chance.
        const double guess = tree.usual_swing / 2, spread =
            (move.visits * variance + guess * guess) / (move.visits + 1);
        Choice choice{move.point, own(mean), std::sqrt(spread / move.visits), {move.point}};
        for (const Node* node = &move; node->count;) {
            Moves replies = children(int(node - nodes.data()));
            node = std::min_element(replies.begin(), replies.end(), is_surer);
            if (node->visits < LINE_VISITS) break;
            choice.line.push_back(node->point);
        }
        return choice;
    }

    static bool is_surer(const Node& one, const Node& other) {
        return std::pair(one.visits, one.value) > std::pair(other.visits, other.value);
    }

    // The root's most visited moves.
    std::vector<const Node*> leaders(int count) {
        std::vector<const Node*> moves;
        for (const Node& move : children(0)) moves.push_back(&move);
        auto last = moves.begin() + std::min(count, int(moves.size()));
        std::partial_sort(moves.begin(), last, moves.end(), [](auto* a, auto* b) { return is_surer(*a, *b); });
        moves.erase(last, moves.end());
        return moves;
    }

    Verdict verdict() {
        Verdict found{{}, playouts};
        for (const Node* move : leaders(limits.choices))
            if (move->visits) found.choices.push_back(choice_of(*move));
        return found;
    }

    // Out of time, or the best move cannot be overtaken in what is left of it.
    bool is_decided() {
        double spent = elapsed();
        if (spent >= limits.seconds) return true;
        if (playouts % 64 || limits.choices > 1) return false;
        const auto moves = leaders(2);
        return moves[0]->visits - (moves.size() > 1 ? moves[1]->visits : 0) > playouts *
            (limits.seconds - spent) / spent;
    }

    static void normalise(Moves moves) {
        float total = 0;
        for (const Node& move : moves) total += move.prior;
        for (Node& move : moves) move.prior /= total;
    }

    // How likely a point is to be the move, before any playout; 0 for one that is not worth trying.
    float promise(const Board& board, const Patterns& patterns, Point point, Point last) const {
        const int seat = board.to_move, enemy = seat ^ 1, away = last ? distance(point, last) : MAX_SIDE;
        int reason = ANYWHERE;
        if (int gain = board.gain(point, seat))
            reason = by_gain(CAPTURE, gain);
        else if (board.in_house(point, seat) || board.in_house(point, enemy))
            return 0;
        else if (int loss = board.gain(point, enemy))
            reason = by_gain(PARRY, loss);
        const float nearness = away == 1 ? 4.f : away == 2 ? 2.f : 1.f;
        return nearness * std::pow(policy.odds(Policy::features(board, patterns, point, reason)), 0.7f);
    }

    void grow(int node, const Board& here, Point last) {
        const int first = int(nodes.size());
        const Rows near = zone_of(here, 2);
        Patterns patterns = root_patterns;
        patterns.follow(here);
        for (Bits anywhere : {Bits{0}, ~Bits{0}}) {
            for (int y = 1; y <= here.setting.height; ++y) {
                for_each_point(y, (near[y] | anywhere) & here.row(y).free, [&](Point point) {
                    // Chance breaks the ties.
                    float prior = promise(here, patterns, point, last) * float(1 + random.fraction() / 16);
                    if (prior > 0) nodes.push_back({point, prior});
                });
            }
            if (int(nodes.size()) > first) break;
        }
        const int count = node ? std::min(int(nodes.size()) - first, BREADTH) : int(nodes.size()) - first;
        auto is_likelier = [](const Node& a, const Node& b) { return a.prior > b.prior; };
        std::nth_element(nodes.begin() + first, nodes.begin() + first + count, nodes.end(), is_likelier);
        nodes.erase(nodes.begin() + first + count, nodes.end());
        if (!node) std::sort(nodes.begin() + first, nodes.end(), is_likelier);
        nodes[node].grown = true, nodes[node].first = first, nodes[node].count = count;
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
                Board board = root;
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

    // A winning stop is many moves off, beyond the tree. The surer the lead, the more is given up to get there.
    void favour_grounding() {
        const double lead = std::min(own(root.margin()), own(tree.usual_margin));
        if (!root.setting.rules.can_stop || lead <= 0) return;
        const float sureness = float(std::min(2 * lead / tree.usual_swing, 3.0));
        const Rows steps = grounding_moves(root);
        for (Node& move : children(0))
            if (has(steps, move.point) && move.bias >= 0) move.bias += sureness * limits.style.grounding;
    }

    double play_out(Board& board, Point last, Random& chance, std::array<Rows, 2>& placed) const {
        Playout playout(board, root_patterns, policy, zone, last, chance);
        for (int seat = board.to_move; playout.step(); seat = board.to_move)
            add(placed[seat], playout.options.points[playout.options.chosen]);
        return board.count();
    }

    // Values are measured from the usual result, so that a player far ahead or behind still fights for each dot.
    void gauge() {
        double sum = 0, squares = 0;
        int count = 0;
        std::array<Rows, 2> placed{};
        do {
            Board board = root;
            double margin = play_out(board, last_dot, random, placed);
            sum += margin, squares += margin * margin;
        } while (++count < GAUGING_PLAYOUTS && elapsed() < 0.6 * limits.seconds);
        tree.usual_margin = sum / count;
        tree.usual_swing = 2 + 2 * std::sqrt(std::max(squares / count - sum * sum / count / count, 0.0));
    }

    float value_of(double margin, bool is_certain) const {
        float winner = float((margin > 0) - (margin < 0));
        float spread = float(std::tanh((margin - tree.usual_margin) / tree.usual_swing));
        return is_certain ? 0.9f * winner + 0.1f * spread : 0.1f * winner + 0.9f * spread;
    }

    int select(int node) {
        // Moves that are to be scored take turns for half of the playouts.
        if (!node && limits.choices > 1 && playouts % 2) {
            const auto moves = leaders(limits.choices);
            return int(moves.back() - nodes.data());
        }
        const Style& style = limits.style;
        const float curiosity = style.exploration * std::sqrt(nodes[node].visits + 1), dot =
            float(1 / tree.usual_swing);
        float sum = 0, count = 1;
        for (const Node& move : children(node)) sum += move.value, count += move.visits;
        const float usual = sum / count;
        const Node* best = nullptr;
        float top = 0;
        for (const Node& move : children(node)) {
            float amaf_visits = move.amaf_visits + style.first_play, visits = move.visits + float(move.pending);
            float amaf_share = style.amaf_horizon / (move.amaf_visits + style.amaf_horizon);
            float amaf = amaf_share * (move.amaf_value + usual * style.first_play);
            float score = (move.value + usual * float(move.pending) + amaf) / (visits + amaf_share * amaf_visits) +
                          move.bias * dot * style.bias_horizon / (visits + style.bias_horizon) +
                          curiosity * move.prior / (visits + 1);
            if (!best || score > top) best = &move, top = score;
        }
        return int(best - nodes.data());
    }

    // Goes down to a leaf, and returns it.
    int descend(Board& board, Point& last, std::vector<Step>& path) {
        int node = 0;
        while (nodes[node].count) {
            path.push_back({node, board.to_move});
            Node& move = nodes[node = select(node)];
            ++move.pending;
            // A kept node was grown on a board with the same dots, but perhaps with other chains.
            if (!board.is_free(move.point)) break;
            board.play(move.point);
            last = move.point;
            if (board.over) break;
            // Without a lead, no stop wins.
            const int sign = board.to_move ? -1 : 1;
            if (!move.visits && board.setting.rules.can_stop && sign * board.margin() > 0)
                move.stop_wins = sign * board.stopping_margin() > 0;
            if (!move.grown && !move.stop_wins && move.visits >= VISITS_TO_GROW && nodes.size() < MAX_NODES)
                grow(node, board, last);
        }
        return node;
    }

    void ascend(int node, const std::vector<Step>& path, double margin, bool is_certain, std::array<Rows, 2>& placed) {
        // A winning stop depends on the order of the moves before it.
        const bool shares = !nodes[node].stop_wins;
        const float blacks_value = value_of(margin, is_certain);
        for (auto step = path.rbegin(); step != path.rend(); node = step++->node) {
            const float value = step->to_move ? -blacks_value : blacks_value;
            Node& made = nodes[node];
            --made.pending;
            made.visits += 1, made.value += value, made.margin += margin, made.squares += margin * margin;
            add(placed[step->to_move], made.point);
            for (Node& move : children(step->node)) {
                float played = shares && has(placed[step->to_move], move.point);
                move.amaf_visits += played, move.amaf_value += played * value;
            }
        }
        nodes[0].visits += 1, nodes[0].margin += margin;
    }

    void work(Random chance, const Watch& watch) {
        Board board = root;
        std::vector<Step> path;
        double next_report = limits.patience;
        for (auto lock = locked(); !is_over;) {
            Point last = last_dot;
            path.clear();
            const int leaf = descend(board, last, path);
            const bool stops = nodes[leaf].stop_wins, is_certain = stops || board.over;
            lock.unlock();
            std::array<Rows, 2> placed{};
            const double margin = stops ? board.stopping_margin() : play_out(board, last, chance, placed);
            board = root;
            lock = locked();
            ascend(leaf, path, margin, is_certain, placed);
            if (++playouts >= limits.playouts || is_decided()) is_over = true;
            if (is_over || !watch || elapsed() < next_report) continue;
            const Verdict so_far = verdict();
            lock.unlock();
            if (watch(so_far)) is_over = true;
            next_report = elapsed() + limits.patience;
            lock = locked();
        }
    }
};

}  // namespace

Verdict search(const Board& board, Point last_dot, const Policy& policy, Tree& tree, const Limits& limits, Bits seed,
               const Watch& watch) {
    return Search(board, last_dot, policy, tree, limits, seed).run(watch);
}

}  // namespace kropki
