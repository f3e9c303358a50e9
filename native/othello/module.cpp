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
bool ask(nb::handle watch, nb::list choices, int depth) {
    try {
        return watch(choices, depth).is(Py_True);
    } catch (nb::python_error& error) {
        error.restore();
        return true;
    }
}

// Runs a job without the GIL, taking it back now and then so that Ctrl-C and `watch` work.
template <class Job>
void with_team(int threads, bool cpu_clock, Job job, nb::handle watch = nb::none()) {
    require(threads >= 1 && threads <= 256, "threads must be from 1 to 256");
    {
        nb::gil_scoped_release release;
        auto interrupted = [watch] {
            nb::gil_scoped_acquire acquire;
            return PyErr_CheckSignals() != 0 || (!watch.is_none() && ask(watch, nb::list(), 0));
        };
        Team team(threads, interrupted, cpu_clock);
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
        with_team(threads, false, [&](Team& team) { total = perft(team.leader(), board, discs, depth); });
        return total;
    });
}

std::vector<int> play_randomly(int number, nb::bytes own, nb::bytes other, int games, u64 seed, bool negate) {
    require(games >= 0 && games <= 100'000'000, "the count must be from 0 to 100,000,000");
    return on_board(number, [&](auto& board) {
        auto discs = read_discs(board, own, other);
        std::vector<int> leads;
        with_team(1, false, [&](Team& team) {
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

template <template <class> class Of>
using ForAnyBoard = std::variant<std::unique_ptr<Of<Narrow>>, std::unique_ptr<Of<Wide>>>;

// The weights of one game. It never changes, so any number of threads may search with it at once.
class Engine {
public:
    Engine(int number, bool anti, nb::bytes weights) {
        require(weights.size() % 2 == 0, "the weights do not fit the board");
        auto bytes = reinterpret_cast<const std::uint8_t*>(weights.c_str());
        std::vector<std::int16_t> stored(weights.size() / 2);
        for (size_t i = 0; i < stored.size(); ++i) stored[i] = std::int16_t(bytes[i] | bytes[stored.size() + i] << 8);
        on_board(number, [&]<class Bits>(const Board<Bits>& board) {
            auto loaded = std::make_unique<Evaluation<Bits>>(board, anti);
            loaded->load(stored);
            evaluation = std::move(loaded);
        });
    }

    // Returns ([(cell, margin), ...], depth, exact, nodes). `watch` gets the first two after each depth.
    // `lines`, if it is a list, is given each choice's line of play. A `most_nodes` of 0 is no limit.
    nb::tuple think(nb::bytes own, nb::bytes other, double seconds, int max_depth, int threads, double komi, bool every,
                    u64 seed, bool cpu_clock, nb::handle watch, u64 most_nodes, nb::handle lines) const {
        most_nodes = most_nodes ? most_nodes : ~u64{0};
        require(seconds >= 0, "the time must not be negative");
        require(max_depth >= 1, "the depth must be at least 1");
        require(std::abs(komi) <= 1000, "the komi must be from -1000 to 1000");
        auto job = [&]<class Bits>(const std::unique_ptr<Evaluation<Bits>>& weights) {
            Discs<Bits> discs = read_discs(weights->board, own, other);
            require(bool(weights->board.moves(discs)), "the side to move cannot place a disc");
            int empties = count(weights->board.empty(discs));
            // Clearing a table costs time too, so each is only as big as the search can fill.
            double solving = Player<Bits>::solving_time(*weights, empties);
            double planned = Player<Bits>::plannable(seconds, most_nodes);
            bool solves = empties <= max_depth && solving < planned;
            double searching = std::min(planned, solves ? solving / 4 : 1e-5 * std::pow(2.5, std::min(max_depth, 30)));
            auto bits = [](double time, double most) { return int(std::clamp(std::log2(time) + 18, 6.0, most)); };
            int endgame_bits = solves ? bits(std::min(planned, 4 * solving), 21) : 0;
            auto choices_of = [&](const Verdict& verdict) {
                nb::list choices;
                for (auto [cell, score] : verdict.choices) {
                    choices.append(nb::make_tuple(index_of(weights->board, cell), double(score) / DISC));
                    if (!every) break;
                }
                return choices;
            };
            Verdict verdict;
            u64 nodes = 0;
            std::vector<std::vector<int>> played;
            auto search = [&](Team& team) {
                Player<Bits> player(*weights, team, bits(searching, 19), endgame_bits);
                if (!watch.is_none())
                    player.on_deeper = [&](const Verdict& deeper) {
                        nb::gil_scoped_acquire acquire;
                        return ask(watch, choices_of(deeper), deeper.depth);
                    };
                player.most_nodes = most_nodes;
                Random random(seed);
                verdict = player.think(discs, seconds, max_depth, komi, every, random);
                nodes = team.nodes();
                for (size_t i = 0; !lines.is_none() && i < (every ? verdict.choices.size() : 1); ++i) {
                    played.push_back(player.line(discs, verdict.choices[i], verdict));
                    for (int& cell : played.back()) cell = cell == PASS ? PASS : index_of(weights->board, cell);
                }
            };
            with_team(threads, cpu_clock, search, watch);
            for (const auto& line : played) lines.attr("append")(line);
            return nb::make_tuple(choices_of(verdict), verdict.depth, verdict.exact, nodes);
        };
        return std::visit(job, evaluation);
    }

private:
    ForAnyBoard<Evaluation> evaluation;
};

class Training {
public:
    Training(int number, bool anti, u64 seed) {
        on_board(number, [&]<class Bits>(const Board<Bits>& board) {
            trainer = std::make_unique<Trainer<Bits>>(board, anti, seed);
        });
    }

    void play(int games, int depth, int solve_from, int memory) {
        require(games >= 0 && games <= 100'000 && memory >= 0, "the games must be from 0 to 100,000");
        require(depth >= 1 && depth <= 12 && solve_from >= 0 && solve_from <= 20, "a depth is out of range");
        use([&](auto& one, Team& team) { one.play(team, games, depth, solve_from, memory); });
    }

    double fit(int steps, float rate) {
        require(rate > 0 && rate <= 1, "the rate must be above 0 and at most 1");
        double error = 0;
        use([&](auto& one, Team& team) { error = one.fit(team, steps, rate); });
        return error;
    }

    // All the low bytes, then all the high ones, which compresses well.
    nb::bytes weights() {
        std::vector<std::int16_t> stored;
        use([&](auto& one, Team&) { stored = one.stored(); });
        std::vector<std::uint8_t> bytes;
        for (int shift : {0, 8})
            for (int weight : stored) bytes.push_back(std::uint8_t(weight >> shift));
        return nb::bytes(bytes.data(), bytes.size());
    }

private:
    ForAnyBoard<Trainer> trainer;
    std::atomic<bool> busy = false;

    template <class Job>
    void use(Job job) {
        require(!busy.exchange(true), "the training is in use");
        auto release = [](std::atomic<bool>* flag) { *flag = false; };
        std::unique_ptr<std::atomic<bool>, decltype(release)> held(&busy);
        with_team(1, false, [&](Team& team) { std::visit([&](auto& one) { job(*one, team); }, trainer); });
    }
};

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
        .def("think", &Engine::think, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg("watch").none() = nb::none(), nb::arg("nodes") = 0,
             nb::arg("lines").none() = nb::none());
    nb::class_<Training>(module, "Training")
        .def(nb::init<int, bool, u64>())
        .def("play", &Training::play)
        .def("fit", &Training::fit)
        .def("weights", &Training::weights);
}
