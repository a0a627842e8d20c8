"""Solve two-player games exactly."""
