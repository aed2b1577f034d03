"""Python that only the site's worker runs. Like the scenes, it may need nothing beyond NumPy."""
