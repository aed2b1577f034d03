import mlcourse as ml
from tests.steppers import Case
from tests.widgets.examples import arrests, blobs

CASES = {
    "two columns": Case(
        lambda: ml.widgets.kmeans_stepper(blobs(), 4, start="random"),
        lambda: ml.fit_kmeans(blobs(), 4, init="random", restarts=1).steps,
        lambda step: [step.sse],
    ),
    "four columns": Case(
        lambda: ml.widgets.kmeans_stepper(arrests(), 3),
        lambda: ml.fit_kmeans(arrests(), 3).steps,
        lambda step: [step.sse],
    ),
}
