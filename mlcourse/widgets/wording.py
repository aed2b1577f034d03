"""Numbers as captions and ticks write them."""

import math

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 4) -> str:
    """Write a number to so many significant digits, as in −0.2729, 56,815 or 1.8×10¹⁴."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    if -4 <= int(exponent) < max(7, digits):
        text = _trimmed(f"{value:z,.{max(digits - 1 - int(exponent), 0)}f}")
    else:
        power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
        text = power if _trimmed(mantissa) == "1" else f"{_trimmed(mantissa)}×{power}"
    return text.replace("-", "−")


def fixed(value: float, decimals: int = 2) -> str:
    """Write a number to so many decimals; rounding noise about zero gets no sign."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


def subscript(index: int) -> str:
    """Write an index below the line, as in x₁₂."""
    return str(index).translate(_SUBSCRIPTS)


def _trimmed(decimal: str) -> str:
    return decimal.rstrip("0").rstrip(".") if "." in decimal else decimal
