"""Scripts, icons and model weights, installed as `mantis_resources`."""
