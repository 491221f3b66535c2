"""When a call may start: the budget, calls in flight, rates, and outages."""
