"""Witnesses that learn their spectra from the recording alone, with no notes to go by."""
