"""The subcommands of `mantis`: a module of the same name for each, with a `run(arguments)`."""
