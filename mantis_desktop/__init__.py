"""The window, the browser pipeline, the command line and the servers."""
