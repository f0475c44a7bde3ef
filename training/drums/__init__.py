"""Trains the network that hears kick, snare and hi-hat."""
