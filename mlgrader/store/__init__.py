"""Stage 4. The output folder: what each student sent, how it scored, and the marks given to it."""
