"""Matches and questions on a Dask cluster. One coordinator keeps the folder, the budget and the limits."""
