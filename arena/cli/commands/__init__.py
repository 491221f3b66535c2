"""One module a command, each with a function `command`. `arena.cli.main` lists them."""
