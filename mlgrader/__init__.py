"""What an instructor runs: the `mlcourse` command, which releases, grades and returns work."""
