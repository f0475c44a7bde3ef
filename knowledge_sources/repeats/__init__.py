"""Smith and Goto's blind search for repeats, and what repeats say of notes and chords."""
