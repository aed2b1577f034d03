"""How many groups a picture can show, in a plot or a stepper."""

from .arguments import at_most

MOST_GROUPS = 56  # 8 colours times 7 shapes


def check_group_count(k: int) -> None:
    """Refuse more groups than colour and shape can tell apart."""
    at_most(k, MOST_GROUPS, "groups has {} different values", "Bin a number with pd.cut.")
