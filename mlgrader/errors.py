"""What can go wrong with a command, and with one student's file."""


class ClassroomError(Exception):
    """A command cannot go on. The message names the cause and the next move."""


class Unreadable(Exception):
    """A student's file cannot be graded. The message follows the file's name in a sentence."""
