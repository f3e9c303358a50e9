// Self-play, whose positions are labelled with TD(lambda) margins: searches, refined by how the game went on.
//
// Games are kept as three bytes a disc: its cell, then the margin before it in 64ths, low byte first.
// Each game ends with PASS and two zeros.
#pragma once

#include "fitting.hpp"
#include "player.hpp"

namespace {

template <class Bits>
void play_game(Player<Bits>& player, const Evaluation<Bits>& evaluation, int depth, int solve_from, Random& random,
               std::vector<std::uint8_t>& games) {
    struct Ply {
        int cell, side;
        float margin;
        bool trust_sequel;  // the move played was the best found, and the margin is a guess
    };
    const Board<Bits>& board = evaluation.board;
    std::vector<Ply> plies;
    Discs<Bits> discs = board.start();
    // Random moves vary the games, and show the lopsided positions that fill a search tree.
    int opening = 2 + random.below(board.size / 5), side = 1;
    for (; !board.over(discs); side = -side) {
        Bits moves = board.moves(discs);
        if (!moves) {
            discs = discs.passed();
            continue;
        }
        const int empties = count(board.empty(discs));
        const bool is_opening = int(plies.size()) < opening;
        Task task;
        task.depth = empties <= solve_from ? empties : depth;
        Choice best = player.think(discs, task, random)[0];
        // It is mostly the side ahead that wanders, since close games teach the most. Once solved, any game will do.
        const int ahead = best.score / DISC, odds = best.exact || ahead > 2 * board.side ? 12 : ahead > 0 ? 3 : 1;
        bool wanders = is_opening ? ahead > -board.side / 2 : random.below(board.size) < odds;
        int cell = wanders ? random.among(moves) : best.cell;
        plies.push_back({cell, side, float(best.score), cell == best.cell && !best.exact});
        discs = discs.after(cell);
    }
    // A longer game needs its result carried further back.
    const float lambda = std::max(0.7f, 1 - 19.f / float(board.size));
    float sequel = float(DISC * side * evaluation.final_margin(discs));
    for (auto ply = plies.rbegin(); ply != plies.rend(); ++ply) {
        if (ply->trust_sequel) ply->margin += lambda * (float(ply->side) * sequel - ply->margin);
        sequel = float(ply->side) * ply->margin;
    }
    plies.push_back({PASS, 0, 0, false});
    for (const Ply& ply : plies) {
        int margin = int(std::lround(ply.margin));
        games.insert(games.end(), {std::uint8_t(ply.cell), std::uint8_t(margin), std::uint8_t(margin >> 8)});
    }
}

template <class Bits>
std::vector<std::uint8_t> play_games(const Evaluation<Bits>& evaluation, Team& team, int count, int depth,
                                     int solve_from, u64 seed) {
    std::vector<std::uint8_t> games;
    Random random(seed);
    Tables tables;
    for (int game = 0; game < count && !team.stopped; ++game) {
        // Small tables stay in the processor's cache.
        tables.prepare(std::min(6 + depth, 14), std::clamp(solve_from - 3, 6, 16));
        tables.midgame->clear();
        Player<Bits> player(evaluation, team, tables);
        play_game(player, evaluation, depth, solve_from, random, games);
        team.check(team.leader());
    }
    return games;
}

template <class Bits>
std::vector<Sample<Bits>> read_games(const Board<Bits>& board, const std::uint8_t* games, size_t size) {
    std::vector<Sample<Bits>> samples;
    samples.reserve(size / 3);
    if (size % 3) throw std::invalid_argument("the games are cut short");
    Discs<Bits> discs = board.start();
    for (const std::uint8_t* ply = games; ply < games + size; ply += 3) {
        if (ply[0] == PASS) {
            discs = board.start();
            continue;
        }
        if (!board.moves(discs)) discs = discs.passed();
        if (ply[0] >= Layout<Bits>::size || !has(board.moves(discs), ply[0]))
            throw std::invalid_argument("a game has an illegal move");
        samples.push_back({discs, float(std::int16_t(ply[1] | ply[2] << 8)) / DISC});
        discs = discs.after(ply[0]);
    }
    return samples;
}

}  // namespace
