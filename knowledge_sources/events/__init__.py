"""Sound events: learned from a few examples of each class, and found in recordings."""
