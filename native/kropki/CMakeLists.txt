plyhall_kernel(kropki module.cpp board.cpp grounding.cpp ladders.cpp playouts.cpp policy.cpp search.cpp training.cpp)
