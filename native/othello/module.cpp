// The Python module. Everything that comes in is checked here, and long jobs run without the GIL.
// Sets of cells travel as 32 bytes, and cells as numbers, in Python's layout: `side + 1` bits a row.
#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

#include <variant>

#include "../batch.hpp"
#include "counting.hpp"
#include "learning.hpp"
#include "trail.hpp"
#include "training.hpp"

namespace nb = nanobind;
using namespace nb::literals;

// nanobind tells classes apart by name, and both builds may be loaded at once.
#ifdef PLYHALL_AVX2
inline namespace avx2 {
#else
inline namespace portable {
#endif
namespace {

constexpr size_t SET_BYTES = 32;

void require(bool condition, const char* message) {
    if (!condition) throw std::invalid_argument(message);
}

template <class Job>
auto on_board(int number, Job job) {
    static const Board<Narrow> narrow[] = {Board<Narrow>(4), Board<Narrow>(6), Board<Narrow>(8)};
    static const Board<Wide> wide[] = {Board<Wide>(10), Board<Wide>(12), Board<Wide>(14), Board<Wide>(OCTAGON)};
    for (const auto& board : narrow)
        if (board.number == number) return job(board);
    for (const auto& board : wide)
        if (board.number == number) return job(board);
    throw std::invalid_argument("there is no such board");
}

template <class Bits>
int cell_of(const Board<Bits>& board, int index) {
    int x = index % (board.side + 1), y = index / (board.side + 1);
    return board.contains(x, y) ? board.at(x, y) : PASS;
}

template <class Bits>
int index_of(const Board<Bits>& board, int cell) {
    return board.y_of(cell) * (board.side + 1) + board.x_of(cell);
}

template <class Bits>
Bits read_set(const Board<Bits>& board, const nb::bytes& bytes) {
    require(bytes.size() == SET_BYTES, "a set of cells is 32 bytes");
    Bits set{};
    for (size_t i = 0; i < SET_BYTES; ++i)
        for (u64 rest = std::uint8_t(bytes.c_str()[i]); rest;) {
            int cell = cell_of(board, int(8 * i) + take(rest));
            require(cell != PASS, "a disc is off the board");
            set |= board.bit(cell);
        }
    return set;
}

template <class Bits>
nb::bytes write_set(const Board<Bits>& board, Bits set) {
    std::uint8_t bytes[SET_BYTES] = {};
    while (set) {
        int index = index_of(board, take(set));
        bytes[index / 8] |= std::uint8_t(1 << index % 8);
    }
    return nb::bytes(bytes, SET_BYTES);
}

template <class Bits>
Discs<Bits> read_discs(const Board<Bits>& board, const nb::bytes& own, const nb::bytes& other) {
    Discs<Bits> discs{read_set(board, own), read_set(board, other)};
    require(!(discs.own & discs.other), "two discs share a cell");
    return discs;
}

// Whether Python's `watch` wants the search ended. An error in it ends it too, and is raised afterwards.
bool ask(nb::handle watch, nb::list choices) {
    try {
        return watch(choices).is(Py_True);
    } catch (nb::python_error& error) {
        error.restore();
        return true;
    }
}

// Runs a job without the GIL, taking it back now and then so that Ctrl-C and `watch` work.
template <class Job>
void with_team(int threads, Clock clock, Job job, nb::handle watch = nb::none()) {
    require(threads >= 1 && threads <= 256, "threads must be from 1 to 256");
    {
        nb::gil_scoped_release release;
        auto interrupted = [watch] {
            nb::gil_scoped_acquire acquire;
            return PyErr_CheckSignals() != 0 || (!watch.is_none() && ask(watch, nb::list()));
        };
        Team team(threads, interrupted, clock);
        job(team);
    }
    if (PyErr_Occurred()) throw nb::python_error();
}

nb::bytes find_moves(int number, nb::bytes own, nb::bytes other) {
    return on_board(number, [&](auto& board) { return write_set(board, board.moves(read_discs(board, own, other))); });
}

u64 count_leaves(int number, nb::bytes own, nb::bytes other, int depth, int threads) {
    require(depth >= 0 && depth <= 1000, "the depth must be from 0 to 1000");
    return on_board(number, [&](auto& board) {
        auto discs = read_discs(board, own, other);
        u64 total = 0;
        with_team(threads, {}, [&](Team& team) { total = perft(team.leader(), board, discs, depth); });
        return total;
    });
}

std::vector<int> play_randomly(int number, nb::bytes own, nb::bytes other, int games, u64 seed, bool negate) {
    require(games >= 0 && games <= 100'000'000, "the count must be from 0 to 100,000,000");
    return on_board(number, [&](auto& board) {
        auto discs = read_discs(board, own, other);
        std::vector<int> leads;
        with_team(1, {}, [&](Team& team) {
            for (int done = 0; done < games && !team.stopped; done = int(leads.size())) {
                leads.resize(std::min(games, done + 1024));
                playouts(board, discs, scramble(seed) + done, &leads[done], int(leads.size()) - done);
                team.check(team.leader());
            }
        });
        for (int& lead : leads) lead = negate ? -lead : lead;
        return leads;
    });
}

// Plays the moves up to the first that is illegal. Forced passes may be left out. `seats` may be empty, to say
// that the record does not tell who moved. Returns how many were played, and the position after them.
nb::tuple replay(int number, nb::bytes own, nb::bytes other, bool white, nb::bytes moves, nb::bytes seats) {
    require(!seats.size() || seats.size() == moves.size(), "every move needs a seat");
    return on_board(number, [&](auto& board) {
        auto discs = read_discs(board, own, other);
        size_t played = 0;
        for (; played < moves.size(); ++played) {
            int index = std::uint8_t(moves.c_str()[played]);
            bool stuck = !board.moves(discs), skip = stuck && index != PASS;
            if (seats.size() && seats.c_str()[played] != (white != skip)) break;
            auto before = skip ? discs.passed() : discs;
            if (index == PASS) {
                if (!stuck || board.over(discs)) break;
                discs = discs.passed();
            } else {
                int cell = cell_of(board, index);
                if (cell == PASS || !has(board.empty(discs), cell)) break;
                auto flipped = flips(before.own, before.other, cell);
                if (!flipped) break;
                discs = before.after(cell, flipped);
            }
            white = white == skip;
        }
        return nb::make_tuple(played, write_set(board, discs.own), write_set(board, discs.other), white);
    });
}

const std::uint8_t* start_of(const nb::bytes& bytes) { return static_cast<const std::uint8_t*>(bytes.data()); }
nb::bytes bytes_of(const std::vector<std::uint8_t>& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

// The tables of one engine, for one search at a time.
struct Memory {
    Tables tables;
    std::atomic<bool> busy = false;
};

// The weights of one game. It never changes, so any number of threads may search with it at once.
class Engine {
public:
    Engine(int number, bool anti, nb::bytes weights) {
        on_board(number, [&]<class Bits>(const Board<Bits>& board) {
            evaluation = std::make_unique<Evaluation<Bits>>(board, anti, start_of(weights), weights.size());
        });
    }

    // Returns ([(cell, margin, depth, exact, line), ...], nodes), for the best move or for `every` one.
    // `watch` gets such a list after each step, and an empty one now and then. A `most_nodes` of 0 is no limit.
    nb::tuple think(nb::bytes own, nb::bytes other, Memory& memory, double seconds, int depth, u64 most_nodes,
                    int threads, double komi, bool every, u64 seed, bool cpu_clock, bool lines, nb::handle watch,
                    double patience, float caution, float reduction) const {
        require(seconds >= 0, "the time must not be negative");
        require(depth >= 1, "the depth must be at least 1");
        require(std::abs(komi) <= 1000, "the komi must be from -1000 to 1000");
        require(caution >= 0 && caution <= 100 && reduction >= 0 && reduction <= 1000, "an option is out of range");
        require(!memory.busy.exchange(true), "the memory is in use");
        auto release = [](Memory* held) { held->busy = false; };
        std::unique_ptr<Memory, decltype(release)> held(&memory);
        auto job = [&]<class Bits>(const std::unique_ptr<Evaluation<Bits>>& weights) {
            const Board<Bits>& board = weights->board;
            const Discs<Bits> discs = read_discs(board, own, other);
            require(bool(board.moves(discs)), "the side to move cannot place a disc");
            const Task task{seconds, depth, most_nodes ? most_nodes : ~u64{0}, komi, every};
            Choices choices;
            std::vector<std::vector<int>> played;
            auto find_lines = [&](Player<Bits>& player, const Choices& found, bool is_final) {
                played.assign(found.size(), {});
                for (size_t i = 0; lines && i < found.size(); ++i) {
                    bool is_perfect = is_final && found[i].exact;
                    played[i] =
                        is_perfect ? player.perfect_line(discs, found[i]) : player.expected_line(discs, found[i]);
                    for (int& cell : played[i]) cell = cell == PASS ? PASS : index_of(board, cell);
                }
            };
            auto listed = [&](const Choices& found) {
                nb::list list;
                for (size_t i = 0; i < found.size(); ++i) {
                    auto [cell, score, reached, exact] = found[i];
                    list.append(nb::make_tuple(index_of(board, cell), double(score) / DISC, reached, exact, played[i]));
                }
                return list;
            };
            u64 nodes = 0;
            auto search = [&](Team& team) {
                prepare_for(task, count(board.empty(discs)), memory.tables);
                Player<Bits> player(*weights, team, memory.tables, {caution, reduction});
                if (!watch.is_none())
                    player.on_deeper = [&](const Choices& deeper) {
                        find_lines(player, deeper, false);
                        nb::gil_scoped_acquire acquire;
                        if (!ask(watch, listed(deeper))) return false;
                        team.interrupt();
                        return true;
                    };
                Random random(seed);
                choices = player.think(discs, task, random);
                nodes = team.nodes();
                find_lines(player, choices, true);
            };
            with_team(threads, {cpu_clock, patience}, search, watch);
            return nb::make_tuple(listed(choices), nodes);
        };
        return std::visit(job, evaluation);
    }

    nb::bytes play_itself(int games, int depth, int solve_from, u64 seed) const {
        require(games >= 0 && games <= 100'000, "the games must be from 0 to 100,000");
        require(depth >= 1 && depth <= MAX_DEPTH && solve_from >= 0 && solve_from <= 30, "a depth is out of range");
        std::vector<std::uint8_t> played;
        with_team(1, {}, [&](Team& team) {
            std::visit([&](auto& one) { played = play_games(*one, team, games, depth, solve_from, seed); }, evaluation);
        });
        return bytes_of(played);
    }

private:
    std::variant<std::unique_ptr<Evaluation<Narrow>>, std::unique_ptr<Evaluation<Wide>>> evaluation;
};

// A training's state, from stored weights or, if there are none, from chance.
nb::bytes first_state(int number, nb::bytes weights, u64 seed) {
    return on_board(number, [&]<class Bits>(const Board<Bits>& board) {
        auto fitter = std::make_unique<Fitter<Bits>>(board, seed);
        if (weights.size()) fitter->load(start_of(weights), weights.size());
        return bytes_of(fitter->state());
    });
}

nb::bytes weights_of(int number, nb::bytes state) {
    return on_board(number, [&]<class Bits>(const Board<Bits>& board) {
        auto fitter = std::make_unique<Fitter<Bits>>(board, 0);
        fitter->restore(start_of(state), state.size());
        return bytes_of(fitter->stored());
    });
}

// Returns the next state, and its error in discs.
nb::tuple fit(int number, nb::bytes state, nb::bytes games, int steps, float rate, u64 seed) {
    require(steps >= 1 && rate > 0 && rate <= 10, "the steps or the rate are out of range");
    require(games.size() <= 3'000'000'000, "there are too many games");
    return on_board(number, [&]<class Bits>(const Board<Bits>& board) {
        auto fitter = std::make_unique<Fitter<Bits>>(board, 0);
        fitter->restore(start_of(state), state.size());
        double error = 0;
        with_team(1, {}, [&, first = start_of(games), size = games.size()](Team& team) {
            std::vector<Sample<Bits>> samples = read_games(board, first, size);
            require(!samples.empty(), "there are no games");
            error = fitter->fit(samples, steps, rate, seed, [&] { return team.check(team.leader()), !team.stopped; });
        });
        return nb::make_tuple(bytes_of(fitter->state()), error);
    });
}

// A type of this namespace, so that each build has its own.
template <class Bits>
struct BatchRules : Learning<Bits> {};

nb::object new_batch(int number, bool anti, size_t size) {
    return on_board(number, [&]<class Bits>(const Board<Bits>& board) {
        BatchRules<Bits> rules{{board, anti}};
        return nb::cast(BatchOf<BatchRules<Bits>>(rules, rules.state(board.start(), false), size));
    });
}

template <class Bits>
void bind_batch(nb::module_& module, const char* name) {
    using Games = BatchOf<BatchRules<Bits>>;
    auto place = [](Games& games, typename Games::Numbers which, nb::bytes own, nb::bytes other, bool white) {
        games.place(which, games.rules.state(read_discs(games.rules.board, own, other), white));
    };
    Games::bind(module, name).def("place", place);
}

bool twin_can_run() {
#ifdef PLYHALL_HAS_AVX2_TWIN
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

}  // namespace
}  // inline namespace

#ifdef PLYHALL_AVX2
NB_MODULE(othello_avx2, module) {
#else
NB_MODULE(othello, module) {
#endif
    // The engines are cached for the life of the process.
    nb::set_leak_warnings(false);
    module.def("twin_can_run", twin_can_run);
    module.def("placements", find_moves);
    module.def("perft", count_leaves);
    module.def("playouts", play_randomly);
    module.def("replay", replay);
    module.def("steps", trail::steps);
    module.def("batch", new_batch);
    bind_batch<Narrow>(module, "NarrowBatch");
    bind_batch<Wide>(module, "WideBatch");
    nb::class_<Engine>(module, "Engine")
        .def(nb::init<int, bool, nb::bytes>())
        .def("think", &Engine::think, "own"_a, "other"_a, "memory"_a, "seconds"_a, "depth"_a, "nodes"_a, "threads"_a,
             "komi"_a, "every_move"_a, "seed"_a, "cpu_clock"_a, "lines"_a, "watch"_a.none(), "patience"_a,
             "caution"_a, "reduction"_a)
        .def("play_itself", &Engine::play_itself);
    nb::class_<Memory>(module, "Memory").def(nb::init<>());
    module.def("first_state", first_state);
    module.def("weights_of", weights_of);
    module.def("fit", fit);
}
