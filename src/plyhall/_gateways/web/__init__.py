"""HTTP and the WebSocket."""
