"""The server's process: the hall with the gateways and the website on their ports."""
