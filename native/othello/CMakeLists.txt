# One source, built twice. As separate modules, no AVX2 code can be linked into the portable one.
plyhall_kernel(othello module.cpp)
target_compile_features(othello PRIVATE cxx_std_20)
# Without these, the fitting's loops are not vectorised.
set(plain_floats $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno -fno-trapping-math>)
target_compile_options(othello PRIVATE ${plain_floats})

include(CheckCXXSourceCompiles)
check_cxx_source_compiles("
  #if !defined(__x86_64__) || !defined(__GNUC__)
  #error
  #endif
  int main() { return __builtin_cpu_supports(\"avx2\"); }" PLYHALL_CAN_CHOOSE_AVX2)
if(PLYHALL_CAN_CHOOSE_AVX2)
  plyhall_kernel(othello_avx2 module.cpp)
  target_compile_features(othello_avx2 PRIVATE cxx_std_20)
  target_compile_options(othello_avx2 PRIVATE -mavx2 -mbmi -mbmi2 -mpopcnt ${plain_floats})
  target_compile_definitions(othello_avx2 PRIVATE PLYHALL_AVX2)
  target_compile_definitions(othello PRIVATE PLYHALL_HAS_AVX2_TWIN)
endif()
