"""Stage 1. Read an assignment's source, and write what students may see of it."""
