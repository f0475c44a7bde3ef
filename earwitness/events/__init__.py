"""Sound events at the front door: label files in, learning, finding, and label files out."""
