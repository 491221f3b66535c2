"""Many matches from one file: schedule, run, resume and budget."""
