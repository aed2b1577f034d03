"""What a reader waits for at a question, when the browser holds a whole course's work."""

from statistics import median

from scripts.chromium import chromium
from tests.browser import visit

from .interaction import FRAME
from .loading import whole_site
from .measure import duration, print_table, verdict

ROUNDS = 9
PLACES = {
    "a chapter": ("book/logistic/newton.html", ["Check", "Another"]),
    "the Practice page": ("book/practice.html", ["Check", "Another", "Next question"]),
}

# Ten tries at every question, and 600 characters of code in every editor.
A_WHOLE_COURSE = """() => {
    const [attempt, code] = [{}, {}];
    for (const { id } of mlcourseProgress.questions())
        for (let n = 0; n < 10; n++) attempt[`${id}@${n}`] = [Date.now() - 1e6, { right: true }];
    for (const [page, { exercises }] of Object.entries(mlcourseProgress.catalogue.pages))
        for (const name in exercises) code[`${page}#${name}`] = [1, "x = 1\\n".repeat(100)];
    mlcourseProgress.load(JSON.stringify({ format: 1, entries: { attempt, code } }));
}"""

# Seconds from a click until what it changes is laid out.
PRESS = """async (name) => {
    const card = () => document.querySelector(".mlcourse-question");
    const button = [...document.querySelectorAll("button")].find((b) => b.textContent === name);
    for (const input of card().querySelectorAll("input"))
        Object.assign(input, input.type === "radio" ? { checked: true } : { value: "77" });
    button.scrollIntoView({ block: "center" });
    await new Promise((done) => setTimeout(done, 1000));
    const [start, before] = [performance.now(), card().textContent];
    await new Promise((done) => {
        const observer = new MutationObserver(() => {
            if (card().textContent !== before) done(observer.disconnect());
        });
        observer.observe(card().parentElement, { subtree: true, childList: true });
        button.click();
    });
    for (let turn = 0; turn < 10; turn++) await null; // the rest of the click's own work
    document.body.getBoundingClientRect();
    return (performance.now() - start) / 1000;
}"""


def questions(seed):
    rows = []
    with chromium() as running:
        for place, (address, names) in PLACES.items():
            url = (whole_site() / address).as_uri()
            with visit(running, url, reduced_motion="reduce") as (page, faults):
                page.evaluate(A_WHOLE_COURSE)
                rounds = [[page.evaluate(PRESS, name) for name in names] for _ in range(ROUNDS)]
            assert not faults, faults
            for name, time in zip(names, map(median, zip(*rounds, strict=True)), strict=True):
                frame = verdict(f"one frame, {duration(FRAME)}", time <= FRAME)
                rows.append([f"{name}, on {place}", duration(time), frame])
    print_table(["click to layout", "time", "target"], rows)
