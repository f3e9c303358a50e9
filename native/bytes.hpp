// Bits as bytes of 0 or 1, which is how arrays hold them.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace {

constexpr auto BYTES_OF = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (int bits = 0; bits < 256; ++bits)
        for (int i = 0; i < 8; ++i) table[bits][i] = std::uint8_t(bits >> i & 1);
    return table;
}();

// Writes the lowest `length` bits, and returns where they end.
inline std::uint8_t* unpack(std::uint64_t bits, int length, std::uint8_t* out) {
    for (; length >= 8; length -= 8, bits >>= 8, out += 8) std::memcpy(out, BYTES_OF[bits & 255].data(), 8);
    for (; length; --length, bits >>= 1) *out++ = bits & 1;
    return out;
}

}  // namespace
