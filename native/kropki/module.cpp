// The Python face of the kernel. Boards never change here, and work without the GIL is done on a copy.
// A point is its index in the Python rules: row * (width + 1) + column, both from 0.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "../batch.hpp"
#include "ladders.h"
#include "learning.h"
#include "playouts.h"
#include "search.h"
#include "training.h"

namespace nb = nanobind;
using namespace nb::literals;
using namespace kropki;

namespace {

constexpr int MAX_PLAYOUTS = 10'000'000;  // a float counts visits exactly up to here
constexpr int MAX_RANDOM_PLAYOUTS = 100'000'000;
constexpr int MAX_LADDER_DEPTH = 64;
constexpr double MAX_DOTS = 10'000;

void require(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}

Point point_from(int index, int width) {
    require(width <= MAX_SIDE && index >= 0 && index < MAX_SIDE * (width + 1), "the point is not on the board");
    return point_at(index % (width + 1) + 1, index / (width + 1) + 1);
}

Point free_point(const Board& board, int index) {
    require(!board.over, "the game is over");
    Point point = point_from(index, board.setting.width);
    require(row_of(point) <= board.setting.height && board.is_free(point), "the point is not free");
    return point;
}

int index_of(const Board& board, Point point) {
    return (row_of(point) - 1) * (board.setting.width + 1) + column_of(point) - 1;
}

using Tags = std::tuple<bool, bool, bool, bool, bool, bool, bool, bool, bool, int>;

Board read_board(const std::string& rows, int to_move, Tags tags, double komi, std::vector<std::vector<int>> chains) {
    // MinArea makes no difference to a board whose chains are all minimal.
    auto [punish, holes, add_turn, must_surround, _, can_pass, can_stop, last_safe, territory, instant_win] = tags;
    require(std::abs(komi) <= MAX_DOTS && instant_win >= 0, "the komi or InstantWin is out of range");
    const int width = int(std::min({rows.find('/'), rows.size(), std::size_t{STRIDE}}));
    for (auto& chain : chains) {
        for (int& dot : chain) dot = point_from(dot, width);
    }
    Rules rules{punish, holes, add_turn, must_surround, can_pass, can_stop, last_safe, territory, instant_win, komi};
    return Board(rows, to_move, rules, chains);
}

Board after(const Board& board, int index) {
    Board next = board;
    next.play(free_point(board, index));
    return next;
}

std::tuple<std::vector<double>, std::int64_t> playouts(const Board& board, int count, Bits seed) {
    require(count >= 0 && count <= MAX_RANDOM_PLAYOUTS, "the number of playouts is out of range");
    RandomPlayouts games(board, seed);
    std::vector<double> margins;
    std::int64_t moves = 0;
    while (int(margins.size()) < count) {
        if (PyErr_CheckSignals()) throw nb::python_error();
        nb::gil_scoped_release released;
        for (int batch = std::min(count - int(margins.size()), 1024); batch--;)
            margins.push_back(games.play([&](Point) { ++moves; }));
    }
    return {std::move(margins), moves};
}

std::vector<int> random_game(const Board& board, Bits seed) {
    std::vector<int> moves;
    RandomPlayouts(board, seed).play([&](Point point) { moves.push_back(index_of(board, point)); });
    return moves;
}

int ladder(const Board& board, int index, int depth) {
    require(depth >= 0 && depth <= MAX_LADDER_DEPTH, "the depth is out of range");
    return Ladders(depth).starting_at(Board(board), board.to_move, free_point(board, index));
}

// The tree of one game, for one search at a time.
struct Memory {
    Tree tree;
    std::atomic<bool> busy = false;
};

// Returns ([(point, margin, error, line), ...], playouts). `watch` is given such a list as the search goes on.
nb::tuple think(const Board& board, const Policy& policy, Memory& memory, std::optional<int> last_dot, double seconds,
                Bits seed, int playouts, int ladder_depth, double noise, int threads, int choices,
                nb::handle watch, double patience, float exploration, float amaf_horizon, float bias_horizon,
                float first_play, float grounding) {
    for (float each : {exploration, amaf_horizon, bias_horizon, first_play, grounding + 1e-4f})
        require(each >= 1e-4f && each <= 1e6f, "an option is out of range");
    require(seconds >= 0 && playouts >= 1 && playouts <= MAX_PLAYOUTS, "the time or the playouts are out of range");
    require(ladder_depth >= 0 && ladder_depth <= MAX_LADDER_DEPTH, "the depth is out of range");
    require(noise >= 0 && noise <= MAX_DOTS, "the noise is out of range");
    require(threads >= 1 && threads <= 256 && choices >= 1, "the threads or the choices are out of range");
    const Point last = last_dot ? point_from(*last_dot, board.setting.width) : NOWHERE;
    require(!last || (row_of(last) <= board.setting.height && bit_of(last) & board.setting.columns),
            "the point is not on the board");
    require(!memory.busy.exchange(true), "the memory is in use");
    auto release = [](Memory* held) { held->busy = false; };
    std::unique_ptr<Memory, decltype(release)> held(&memory, release);
    const Board root = board;
    auto listed = [&](const Verdict& verdict) {
        nb::list list;
        for (auto [point, margin, error, line] : verdict.choices) {
            for (int& each : line) each = index_of(root, each);
            list.append(nb::make_tuple(point ? std::optional(index_of(root, point)) : std::nullopt, margin, error,
                line));
        }
        return list;
    };
    auto ask = [&](const Verdict& so_far) {
        nb::gil_scoped_acquire acquired;
        if (PyErr_CheckSignals()) throw nb::python_error();
        return !watch.is_none() && watch(listed(so_far)).is(Py_True);
    };
    const Style style{exploration, amaf_horizon, bias_horizon, first_play, grounding};
    const Limits limits{seconds, playouts, ladder_depth, noise, threads, choices, patience, style};
    Verdict verdict;
    {
        nb::gil_scoped_release released;
        verdict = search(root, last, policy, memory.tree, limits, seed, ask);
    }
    return nb::make_tuple(listed(verdict), verdict.playouts);
}

// Returns the next weights, and how many points in effect each move was chosen from.
std::tuple<std::vector<float>, double> learn(std::vector<float> weights, const Board& board, int games, Bits seed) {
    require(games >= 0 && games <= MAX_RANDOM_PLAYOUTS, "the number of games is out of range");
    const Board start = board;
    nb::gil_scoped_release released;
    const double breadth = train(weights, start, games, seed, [] {
        nb::gil_scoped_acquire acquired;
        if (PyErr_CheckSignals()) throw nb::python_error();
    });
    return {std::move(weights), breadth};
}

using Games = BatchOf<Learning>;

Games new_batch(const Board& board, std::size_t size) {
    return Games({board.setting.width, board.setting.height}, {board, 0, board.margin()}, size);
}

// A board knows nothing of passes and stops, so the `margin` of a game that is over comes with it.
void place(Games& games, Games::Numbers which, const Board& board, int passes, std::optional<double> margin) {
    require(board.setting.width == games.rules.width && board.setting.height == games.rules.height,
        "the board differs");
    require(passes >= 0 && passes <= 2 && (passes < 2 || margin), "two passes end the game");
    Games::State state{board, passes, margin.value_or(board.margin())};
    state.over |= margin.has_value();
    games.place(which, state);
}

}  // namespace

NB_MODULE(kropki, module) {
    module.attr("MAX_PLAYOUTS") = MAX_PLAYOUTS;
    module.attr("MAX_LADDER_DEPTH") = MAX_LADDER_DEPTH;
    // The policies are cached for the life of the process.
    nb::set_leak_warnings(false);
    nb::class_<Policy>(module, "Policy").def(nb::init<const std::vector<float>&>());
    nb::class_<Memory>(module, "Memory").def(nb::init<>());
    module.def("first_weights", &Policy::first_weights);
    module.def("learn", &learn);
    nb::class_<Board>(module, "Board")
        .def_prop_ro("rows", [](const Board& board) { return board.text(); })
        .def_prop_ro("to_move", [](const Board& board) { return board.to_move; })
        .def_prop_ro("lead", [](const Board& board) { return board.lead; })
        .def_prop_ro("margin",
                     [](const Board& board) { return board.over ? std::optional(board.margin()) : std::nullopt; })
        .def_prop_ro("stopping_margin", [](const Board& board) { return board.stopping_margin(); })
        .def("after", &after, "point"_a)
        .def("playouts", &playouts, "count"_a, "seed"_a)
        .def("random_game", &random_game, "seed"_a)
        .def("ladder", &ladder, "point"_a, "depth"_a)
        .def("search", &think, "policy"_a, "memory"_a, "last"_a.none(), "seconds"_a, "seed"_a, "playouts"_a,
             "ladder_depth"_a, "noise"_a, "threads"_a, "choices"_a, "watch"_a.none(), "patience"_a,
             "exploration"_a, "amaf_horizon"_a, "bias_horizon"_a, "first_play"_a, "grounding"_a);
    Games::bind(module, "Batch").def("place", &place, "which"_a, "board"_a, "passes"_a, "margin"_a.none());
    module.def("batch", &new_batch);
    module.def("read_board", &read_board, "rows"_a, "to_move"_a, "rules"_a, "komi"_a, "chains"_a);
}
