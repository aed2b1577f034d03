"""The marking page: served to the instructor, or sent to an assistant as a file."""
