from tests.questions.reading import numbers


def sparse(shown, r):
    n, p, words = numbers(shown.text)
    return [(8 * n * p) / (12 * n * words)]


def comes_back(shown, r):
    first, second, both = map(int, numbers(shown.text))
    A, B = set(range(first)), set(range(first - both, first - both + second))
    return [len(A & B) / len(A | B)]


def search(shown, r):
    (n, work), found = shown.find("of # stories is in # clusters"), 0
    work += shown.find("on # components")
    for _, size, hits in shown.table():
        if 10 * found < shown.find("least #%"):
            work, found = work + size, found + hits
    return [100 * r(work / n)]
