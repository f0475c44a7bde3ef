"""From a performance to a score that a musician can read."""
