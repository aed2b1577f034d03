"""Checks and pictures for the exercises of Part III, on clustering."""

EXERCISES: dict = {}
