"""Keeping a reader's work: through new editions, out of a clone, and to and from the site."""
