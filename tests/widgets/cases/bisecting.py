import mlcourse as ml
from tests.steppers import Case
from tests.widgets.examples import arrests, blobs

CASES = {
    "two columns": Case(
        lambda: ml.widgets.bisecting_stepper(blobs(), 5),
        lambda: ml.fit_bisecting_kmeans(blobs(), 5).steps,
        lambda step: [step.sse],
    ),
    "four columns": Case(
        lambda: ml.widgets.bisecting_stepper(arrests(), 3),
        lambda: ml.fit_bisecting_kmeans(arrests(), 3).steps,
        lambda step: [step.sse],
    ),
}
