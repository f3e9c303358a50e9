// Memory for tables that are read at random.
#pragma once

#include <cstddef>
#include <memory>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace {

// An array, zeroed. A large one asks for huge pages, which spare the processor most of its page-table walks.
template <class Item>
class Pages {
public:
    explicit Pages(std::size_t size) :
        alignment(std::align_val_t(size * sizeof(Item) >= HUGE_PAGE / 2 ? HUGE_PAGE : 64)) {
        std::size_t step = std::size_t(alignment), bytes = (size * sizeof(Item) + step - 1) / step * step;
        items = static_cast<Item*>(::operator new(bytes, alignment));
#ifdef MADV_HUGEPAGE
        if (step == HUGE_PAGE) madvise(items, bytes, MADV_HUGEPAGE);
#endif
        std::uninitialized_value_construct_n(items, size);
    }
    Pages(const Pages&) = delete;
    ~Pages() { ::operator delete(items, alignment); }

    Item& operator[](std::size_t i) { return items[i]; }
    const Item& operator[](std::size_t i) const { return items[i]; }

private:
    static constexpr std::size_t HUGE_PAGE = 2 << 20;

    std::align_val_t alignment;
    Item* items;
};

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

}  // namespace
