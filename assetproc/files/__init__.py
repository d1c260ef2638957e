"""Reading, writing and editing files, and the cache that remembers them."""
