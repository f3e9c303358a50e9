plyhall_kernel(othello module.cpp)
