"""Stage 5. The marking page, served to the instructor or sent to an assistant, and the summary."""
