"""Writers: each only reads an Article."""
