from tests.questions.reading import numbers

UNTESTED = {
    "Predict a yes": "It is done on the reader's own table, and marked as the final project.",
    "Do the same": "It is done on the reader's own table, and marked as the final project.",
    "Share a stepper": "It is one call on the reader's own table.",
}


def misread(shown, r):
    count, mean, low, *_, upper, high = (numbers(line)[-1] for line in shown.printed().splitlines())
    if abs(count * mean / high - 2) < 0.01:
        return ["totals"]
    return ["code" if upper == high == 999 else "unit" if low < 3 else "Nothing"]
