"""Trains the network that tells speech from music."""
