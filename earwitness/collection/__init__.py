"""Running one analysis on many files: finding them, and sharing out what is left to do."""
