#include <nanobind/nanobind.h>

NB_MODULE(othello, module) { module.doc() = "The Othello kernel."; }
