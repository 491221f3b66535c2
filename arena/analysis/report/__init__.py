"""The HTML report. Each plot is plain data (`charts`), drawn by the page and, on request, by `figures`."""
