"""What becomes of a result for other programs: its grid, quantising, JAMS and sound."""
