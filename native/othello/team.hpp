// The threads of one job, its time limit, and how they share the moves of a node.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <functional>
#include <limits>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "board.hpp"

namespace {

constexpr int INFINITE_SCORE = 30000;
constexpr double FOR_EVER = std::numeric_limits<double>::infinity();

struct Best {
    int score = -INFINITE_SCORE, cell = PASS;
};

// A node's moves, each a cell with a rank above it.
template <class Bits>
struct MoveList {
    int entries[Layout<Bits>::size], size = 0;

    void add(int cell, int rank) { entries[size++] = rank * 256 + cell; }

    // The best-ranked of the moves from `i` on. Most nodes are cut off before a full sort would pay.
    int pick(int i) {
        int top = entries[i];
        for (int j = i + 1; j < size; ++j) {
            int other = entries[j];
            entries[j] = std::min(top, other), top = std::max(top, other);
        }
        return (entries[i] = top) & 255;
    }
};

struct Worker;

// Moves on offer to idle threads, until one of them scores above `alpha`.
struct Split {
    Split* parent;
    std::function<int(Worker&, int)> search;
    const int* moves;
    int next, size, alpha, height;
    Best best;
    int helpers = 0;
    std::atomic<bool> cut = false;
};

class Team;

struct alignas(64) Worker {
    Team* team = nullptr;
    Split* split = nullptr;
    u64 nodes = 0, next_poll = 0;
    std::uint8_t killers[256] = {};  // by the number of empty cells: the last move that cut off

    // Once this is true, the score being worked out is worthless.
    bool aborted() const;
    void poll();
};

struct Clock {
    bool counts_cpu = false;
    double patience = 0.1;  // the seconds between asking whether the job is interrupted
};

class Team {
public:
    std::atomic<bool> stopped = false;
    double limit = FOR_EVER;  // seconds from the start; set only between searches
    u64 most_nodes = ~u64{0};  // for each thread; likewise

    // `interrupted` is asked now and then, on the calling thread alone.
    Team(int threads, std::function<bool()> interrupted, Clock clock = {})
        : interrupted(std::move(interrupted)), clock(clock), started(now()), workers(threads) {
        for (Worker& worker : workers) worker.team = this;
        helpers.reserve(threads);
        open.reserve(1024);
        try {
            for (int i = 1; i < threads; ++i) helpers.emplace_back([this, i] { help(workers[i], nullptr); });
        } catch (const std::system_error&) {
            // The job is still done right by the threads that did start.
        }
    }

    ~Team() {
        {
            std::lock_guard lock(mutex);
            dismissed = true;
        }
        changed.notify_all();
        for (std::thread& helper : helpers) helper.join();
    }

    Worker& leader() { return workers[0]; }
    bool alone() const { return workers.size() == 1; }
    double elapsed() const { return now() - started; }

    void interrupt() { stopped = was_interrupted = true; }
    // Lifts the limits, and goes on unless it was interrupted.
    void resume() { limit = FOR_EVER, most_nodes = ~u64{0}, stopped = was_interrupted; }

    u64 nodes() const {
        u64 total = 0;
        for (const Worker& worker : workers) total += worker.nodes;
        return total;
    }

    void check(const Worker& worker) {
        double time = elapsed();
        if (time >= limit || worker.nodes >= most_nodes) stopped = true;
        if (&worker == &workers[0] && time >= next_question && !stopped) {
            next_question = time + clock.patience;
            if (interrupted()) interrupt();
        }
    }

    // Searches the moves from `first` on until one scores above `alpha`. `height` ranks the jobs by size.
    template <class Bits, class Search>
    Best share(Worker& worker, MoveList<Bits>& moves, int first, int alpha, int height, Best best, Search& search) {
        std::sort(moves.entries + first, moves.entries + moves.size, std::greater<>());
        Split split{worker.split, std::ref(search), moves.entries, first, moves.size, alpha, height, best};
        run(worker, split);
        return split.best;
    }

private:
    std::function<bool()> interrupted;
    Clock clock;
    bool was_interrupted = false;
    double started, next_question = clock.patience;
    std::vector<Worker> workers;
    std::vector<std::thread> helpers;
    std::mutex mutex;  // guards the rest, and every Split but for `cut`
    std::condition_variable changed;
    std::vector<Split*> open;
    bool dismissed = false;
    std::atomic<unsigned> news = 0;

    double now() const {
        if (clock.counts_cpu) return double(std::clock()) / CLOCKS_PER_SEC;
        return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
    }

    void announce() {
        ++news;
        changed.notify_all();
    }

    void run(Worker& worker, Split& split) {
        std::unique_lock lock(mutex);
        open.push_back(&split);
        announce();
        work(worker, split, lock);
        std::erase(open, &split);
        bool waiting = split.helpers;
        lock.unlock();
        if (waiting) help(worker, &split);
    }

    void work(Worker& worker, Split& split, std::unique_lock<std::mutex>& lock) {
        Split* outer = worker.split;
        worker.split = &split;
        while (split.next < split.size && !worker.aborted()) {
            int cell = split.moves[split.next++] & 255;
            lock.unlock();
            int score = split.search(worker, cell);
            lock.lock();
            if (!worker.aborted() && score > split.best.score) {
                split.best = {score, cell};
                split.cut = score > split.alpha;
            }
        }
        split.next = split.size;
        worker.split = outer;
    }

    // The biggest job on offer. A thread that waits for `own` takes only jobs that are part of it.
    Split* find_job(const Split* own) const {
        Split* job = nullptr;
        for (Split* split : open) {
            const Split* above = split;
            while (above && above != own) above = above->parent;
            if (above == own && split->next < split->size && (!job || split->height > job->height)) job = split;
        }
        return job;
    }

    void help(Worker& worker, const Split* own) {
        std::unique_lock lock(mutex);
        while (own ? own->helpers > 0 : !dismissed) {
            if (Split* job = find_job(own)) {
                ++job->helpers;
                work(worker, *job, lock);
                --job->helpers;
                announce();
                continue;
            }
            // The next job usually comes sooner than a sleeping thread would wake.
            unsigned seen = news;
            lock.unlock();
            for (int spin = 0; spin < 100000 && news.load(std::memory_order_relaxed) == seen; ++spin) {}
            if (own) check(worker);
            lock.lock();
            if (news == seen && !dismissed) changed.wait_for(lock, std::chrono::milliseconds(50));
        }
    }
};

inline bool Worker::aborted() const {
    for (const Split* above = split; above; above = above->parent)
        if (above->cut.load(std::memory_order_relaxed)) return true;
    return team->stopped.load(std::memory_order_relaxed);
}

inline void Worker::poll() {
    if (nodes < next_poll && nodes < team->most_nodes) return;
    next_poll = nodes + 2048;
    team->check(*this);
}

// A null-window search of a node's moves. Others may join in once the first `serial` have failed to cut it off.
template <class Bits, class Search>
Best first_above(Worker& worker, MoveList<Bits>& moves, int alpha, Best best, int serial, int height, Search search) {
    for (int i = 0; i < moves.size; ++i) {
        if (i >= serial && i + 1 < moves.size && !worker.team->alone())
            return worker.team->share(worker, moves, i, alpha, height, best, search);
        int cell = moves.pick(i), score = search(worker, cell);
        if (worker.aborted()) break;
        if (score > best.score) best = {score, cell};
        if (score > alpha) break;
    }
    return best;
}

constexpr int NEVER_SHARE = 256;

// Lets idle threads try the moves from `first` on, so that the caller finds their results in the table.
template <class Bits, class Search>
void look_ahead(Worker& worker, const MoveList<Bits>& moves, int first, int alpha, int height, Search search) {
    if (worker.team->alone() || first + 1 >= moves.size) return;
    MoveList<Bits> shared = moves;
    worker.team->share(worker, shared, first, alpha, height, {}, search);
}

}  // namespace
