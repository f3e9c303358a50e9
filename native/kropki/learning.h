// The rules as a batch wants them. An action is `row * width + column`; the last two are the stop and the pass.
#pragma once

#include "../bytes.hpp"
#include "board.h"

namespace kropki {
namespace {

struct Learning {
    struct State : Board {
        int passes;
        double result;  // Black's margin, once it is over
    };
    static constexpr int planes = 9;

    int width, height;

    int area() const { return width * height; }
    int actions() const { return area() + 2; }

    bool allows(const State& game, int action) const {
        if (action < area()) return game.is_free(point_of(action));
        return action == area() ? game.setting.rules.can_stop : game.setting.rules.can_pass;
    }

    void play(State& game, int action) const {
        const int seat = game.to_move, passes = game.passes;
        const Rules& rules = game.setting.rules;
        game.passes = 0;
        if (action < area()) {
            game.play(point_of(action));
        } else if (action == area()) {
            game.stop();
        } else if (!game.enclose_waiting()) {
            game.to_move = seat ^ 1;
            game.passes = passes + 1;
            game.over = game.passes == 2;
        }
        if (game.over) game.result = game.passes == 2 && rules.score_territory ? game.pool_margin() : game.margin();
    }

    void legal(const State& game, std::uint8_t* out) const {
        out = write(game, out, [&](const Row& row) { return game.over ? 0 : row.free; });
        for (int action : {area(), area() + 1}) *out++ = !game.over && allows(game, action);
    }

    void observe(const State& game, std::uint8_t* out) const {
        const int seats[2] = {game.to_move, game.to_move ^ 1};
        for (auto sets : {&Row::live, &Row::fallen, &Row::owned})
            for (int seat : seats) out = write(game, out, [&](const Row& row) { return (row.*sets)[seat]; });
        for (bool holds : {seats[0] == 0, seats[1] == 0, game.passes > 0}) std::memset(out, holds, area()), out += area();
    }

    double margin(const State& game) const { return game.result; }

private:
    Point point_of(int action) const { return point_at(action % width + 1, action / width + 1); }

    template <class Of>
    std::uint8_t* write(const State& game, std::uint8_t* out, Of bits_of) const {
        for (int y = 1; y <= height; ++y) out = unpack(bits_of(game.row(y)) >> 1, width, out);
        return out;
    }
};

}  // namespace
}  // namespace kropki
