"""The engines and the arena, as the public API offers them."""
