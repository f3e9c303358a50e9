// What the kernels' batches of games share: every check of what Python hands in, and the all-or-nothing step.
// The GIL is held throughout, so no two calls overlap.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <stdexcept>
#include <vector>

namespace {

// `Rules` has a `State`, and `planes`, `area`, `actions`, `allows`, `play`, `legal`, `observe` and `margin`.
// A `State` has `to_move` and `over`.
template <class Rules>
class BatchOf {
public:
    using State = typename Rules::State;
    template <class T>
    using Array = nanobind::ndarray<T, nanobind::c_contig, nanobind::device::cpu>;
    using Numbers = Array<const std::int64_t>;

    BatchOf(const Rules& rules, const State& start, std::size_t size) : rules(rules), games(checked(size), start) {}

    const Rules rules;

    void place(Numbers which, const State& state) {
        for (std::size_t index : indexes(which)) games[index] = state;
    }

    BatchOf take(Numbers which) const {
        BatchOf taken(rules);
        taken.games.reserve(checked(which.size()));
        for (std::size_t index : indexes(which)) taken.games.push_back(games[index]);
        return taken;
    }

    // The first game whose action is illegal, in which case nothing is played; or else -1.
    std::int64_t step(Numbers given) {
        need(given.size() == games.size(), "each game needs one action");
        // A copy, since NumPy can write to an array without the GIL.
        const std::vector<std::int64_t> actions(given.data(), given.data() + given.size());
        for (std::size_t i = 0; i < games.size(); ++i) {
            bool exists = actions[i] >= 0 && actions[i] < rules.actions();
            if (!games[i].over && !(exists && rules.allows(games[i], int(actions[i])))) return std::int64_t(i);
        }
        for (std::size_t i = 0; i < games.size(); ++i)
            if (!games[i].over) rules.play(games[i], int(actions[i]));
        return -1;
    }

    void legal(Array<bool> out) const {
        fill(out, rules.actions(), [&](const State& game, bool* at) {
            rules.legal(game, reinterpret_cast<std::uint8_t*>(at));
        });
    }

    void observe(Array<std::int8_t> out) const {
        fill(out, rules.planes * rules.area(), [&](const State& game, std::int8_t* at) {
            rules.observe(game, reinterpret_cast<std::uint8_t*>(at));
        });
    }

    void to_move(Array<std::int8_t> out) const {
        fill(out, 1, [](const State& game, std::int8_t* at) { *at = std::int8_t(game.to_move); });
    }

    void done(Array<bool> out) const {
        fill(out, 1, [](const State& game, bool* at) { *at = game.over; });
    }

    void margins(Array<double> out) const {
        fill(out, 1, [&](const State& game, double* at) { *at = game.over ? rules.margin(game) : 0; });
    }

    // All but `place`, whose position each game reads in its own way.
    static auto bind(nanobind::module_& module, const char* name) {
        const auto exact = nanobind::arg().noconvert();
        return nanobind::class_<BatchOf>(module, name)
            .def("take", &BatchOf::take, exact)
            .def("step", &BatchOf::step, exact)
            .def("legal", &BatchOf::legal, exact)
            .def("observe", &BatchOf::observe, exact)
            .def("to_move", &BatchOf::to_move, exact)
            .def("done", &BatchOf::done, exact)
            .def("margins", &BatchOf::margins, exact);
    }

private:
    std::vector<State> games;

    explicit BatchOf(const Rules& rules) : rules(rules) {}

    static void need(bool condition, const char* message) {
        if (!condition) throw std::invalid_argument(message);
    }

    static std::size_t checked(std::size_t size) {
        need(size <= (std::uint64_t{1} << 31) / sizeof(State), "a batch can take at most 2 GB");
        return size;
    }

    std::vector<std::size_t> indexes(const Numbers& which) const {
        std::vector<std::size_t> all(which.data(), which.data() + which.size());
        for (std::size_t index : all) need(index < games.size(), "there is no such game in the batch");
        return all;
    }

    template <class T, class Write>
    void fill(Array<T>& out, std::size_t each, Write write) const {
        need(out.size() == games.size() * each, "the array does not fit the batch");
        T* at = out.data();
        for (const State& game : games) write(game, at), at += each;
    }
};

}  // namespace
