"""Capturing pages with Qt WebEngine, for the window and for headless use alike."""
