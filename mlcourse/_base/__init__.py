"""Private helpers that the whole package shares. They need only NumPy, so a scene may use them.

arguments   checks on the numbers and options that come with the data
blocks      working on a long table a few rows at a time
groups      how many groups a picture can tell apart
messages    the errors that bad input raises, and their wording
ties        comparisons that rounding must not decide
"""
