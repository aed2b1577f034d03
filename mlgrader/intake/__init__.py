"""Stage 2. Take in a download: whose each file is, which one counts, and where the answers are."""
