"""The desktop window. This file imports nothing, so that the worker can load `jobs` without Qt."""
