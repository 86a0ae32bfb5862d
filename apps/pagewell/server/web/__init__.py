"""`pagewell serve`: the HTTP server."""
