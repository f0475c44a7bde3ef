"""Scores notes against a reference, and says why each error happened."""
