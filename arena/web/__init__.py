"""Live tables in the browser, and the seat API."""
