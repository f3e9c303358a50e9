cmake_minimum_required(VERSION 3.18)
project(plyhall LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
option(PLYHALL_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Threads REQUIRED)
execute_process(
  COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# plyhall_kernel(NAME SOURCE...) builds the module plyhall._native.NAME. Its source says NB_MODULE(NAME, ...).
function(plyhall_kernel name)
  if(PLYHALL_SANITIZE)
    nanobind_add_module(${name} NOMINSIZE NOSTRIP ${ARGN})
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_options(${name} PRIVATE ${sanitizers} -O1 -g1)
    target_link_options(${name} PRIVATE ${sanitizers})
  else()
    nanobind_add_module(${name} NOMINSIZE ${ARGN})
  endif()
  target_link_libraries(${name} PRIVATE Threads::Threads)
  install(TARGETS ${name} LIBRARY DESTINATION plyhall/_native)
endfunction()

file(GLOB kernels CONFIGURE_DEPENDS native/*/CMakeLists.txt)
foreach(kernel ${kernels})
  get_filename_component(folder "${kernel}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
