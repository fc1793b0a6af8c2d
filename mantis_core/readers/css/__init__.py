"""What can be known of rendering from CSS text."""
