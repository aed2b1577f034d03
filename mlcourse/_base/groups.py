"""How many groups a picture can show, in a plot or a stepper."""

from .messages import InputError

MOST_GROUPS = 56  # 8 colours times 7 shapes


def check_group_count(k: int) -> None:
    """Refuse more groups than colour and shape can tell apart."""
    if k > MOST_GROUPS:
        raise InputError(
            f"groups has {k:,} different values, and at most {MOST_GROUPS} can be told apart. "
            "Bin a number with pd.cut."
        )
