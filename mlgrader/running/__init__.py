"""Stage 3. Run a student's notebook in a sandbox, and score it with the instructor's tests."""
