// The Python face of the kernel. Boards never change here, and work without the GIL is done on a copy.
// A point is its index in the Python rules: row * (width + 1) + column, both from 0.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "../batch.hpp"
#include "ladders.h"
#include "learning.h"
#include "playouts.h"
#include "search.h"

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

std::tuple<std::optional<int>, double, int> think(const Board& board, double seconds, Bits seed, int playouts,
                                                  int ladder_depth, double noise, nb::handle watch,
                                                  float exploration, float amaf_horizon, float bias_horizon,
                                                  float first_play) {
    for (float each : {exploration, amaf_horizon, bias_horizon, first_play})
        require(each >= 1e-4f && each <= 1e6f, "an option is out of range");
    require(seconds >= 0 && playouts >= 1 && playouts <= MAX_PLAYOUTS, "the time or the playouts are out of range");
    require(ladder_depth >= 0 && ladder_depth <= MAX_LADDER_DEPTH, "the depth is out of range");
    require(noise >= 0 && noise <= MAX_DOTS, "the noise is out of range");
    const Board root = board;
    auto ask = [&](const Verdict& so_far) {
        nb::gil_scoped_acquire acquired;
        return watch(index_of(root, so_far.point), so_far.margin).is(Py_True);
    };
    const Watch watching = watch.is_none() ? Watch() : ask;
    nb::gil_scoped_release released;
    const Style style{exploration, amaf_horizon, bias_horizon, first_play};
    Verdict verdict = search(root, {seconds, playouts, ladder_depth, noise, style}, seed, watching);
    auto point = verdict.point ? std::optional(index_of(root, verdict.point)) : std::nullopt;
    return {point, verdict.margin, verdict.playouts};
}

using Games = BatchOf<Learning>;

Games new_batch(const Board& board, std::size_t size) {
    return Games({board.setting.width, board.setting.height}, {board, 0, board.margin()}, size);
}

// A board knows nothing of passes and stops, so the `margin` of a game that is over comes with it.
void place(Games& games, Games::Numbers which, const Board& board, int passes, std::optional<double> margin) {
    require(board.setting.width == games.rules.width && board.setting.height == games.rules.height, "the board differs");
    require(passes >= 0 && passes <= 2 && (passes < 2 || margin), "two passes end the game");
    Games::State state{board, passes, margin.value_or(board.margin())};
    state.over |= margin.has_value();
    games.place(which, state);
}

}  // namespace

NB_MODULE(kropki, module) {
    module.attr("MAX_PLAYOUTS") = MAX_PLAYOUTS;
    module.attr("MAX_LADDER_DEPTH") = MAX_LADDER_DEPTH;
    const Style usual;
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
        .def("search", &think, "seconds"_a, "seed"_a, "playouts"_a, "ladder_depth"_a, "noise"_a,
             "watch"_a.none() = nb::none(), "exploration"_a = usual.exploration, "amaf_horizon"_a = usual.amaf_horizon,
             "bias_horizon"_a = usual.bias_horizon, "first_play"_a = usual.first_play);
    Games::bind(module, "Batch").def("place", &place, "which"_a, "board"_a, "passes"_a, "margin"_a.none());
    module.def("batch", &new_batch);
    module.def("read_board", &read_board, "rows"_a, "to_move"_a, "rules"_a, "komi"_a, "chains"_a);
}
