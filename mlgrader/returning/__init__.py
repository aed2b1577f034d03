"""Stage 6. Give the marks back: the report, each student's feedback, and the LMS's own sheet."""
