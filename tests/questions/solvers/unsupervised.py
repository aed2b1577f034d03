import itertools


def kind_of_problem(shown, r):
    kind = (
        "Supervised:"
        if "recorded" in shown.text
        else "groups"
        if "types" in shown.text
        else "fewer"
    )
    return kind, len(list(itertools.combinations(range(int(shown.find("has # meas"))), 2)))


def larger_goal(shown, r):
    scores = {row[0]: row[-1] for row in shown.table()} | {"None": shown.find("scored #%")}
    return [max(scores, key=scores.get)]
