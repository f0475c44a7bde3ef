"""From bars and streams to what repeats in each part, and to the sections of the whole."""
