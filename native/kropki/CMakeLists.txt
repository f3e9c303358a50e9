plyhall_kernel(kropki module.cpp board.cpp playouts.cpp ladders.cpp search.cpp)
