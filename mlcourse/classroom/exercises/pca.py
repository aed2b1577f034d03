"""Checks and pictures for the exercises of Part II, on principal components."""

EXERCISES: dict = {}
