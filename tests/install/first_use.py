"""What a reader does first. `test_install.py` runs this where only the package is installed."""

import json
import sys
import warnings
from importlib import metadata

import pandas as pd

import mlcourse as ml

warnings.simplefilter("error", UserWarning)
warnings.simplefilter("error", FutureWarning)
warnings.simplefilter("ignore", DeprecationWarning)  # between libraries, and hidden from a reader
warnings.filterwarnings("error", module="mlcourse")

HEAVY = {"matplotlib", "ipywidgets", "sklearn"}
seen = {"file": ml.__file__, "loaded by import": sorted(HEAVY & set(sys.modules))}

penguins = ml.datasets.load_penguins().dropna()
X = penguins.filter(regex="_(mm|g)$")
pca = ml.fit_pca(X, scale=True)
seen["pve"] = pca.pve.tolist()
seen["deviance"] = ml.fit_logistic(X, penguins["sex"]).deviance
seen["sse"] = ml.fit_kmeans(X, 3).sse
male = (penguins["sex"] == "male").astype(int)
fit = ml.fit_logistic(penguins[["species", "body_mass_g"]], male, l2=1, scale=True)
results = {
    "confusion_matrix": ml.confusion_matrix(male, fit.predict(penguins)),
    "roc": ml.roc_curve(male, fit.predict_proba(penguins)),
    "calibration": ml.calibration(male, fit.predict_proba(penguins)),
    "dendrogram": ml.fit_hierarchical(X),
    "scree": pca,
    "loadings": pca,
}
ml.fit_multinomial(X, penguins["species"], l2=1).summary()
ml.fit_ordinal(X, penguins["year"]).summary()
ml.fit_pcr(X, penguins["year"], 2)
ml.fit_pca(ml.tf_idf(X.mask(X.gt(X.median()), 0).astype(pd.SparseDtype(float, 0))), 2)
ml.fit_kernel_pca(pca.scores)
ml.fit_ica(X, 2)
ml.silhouette(pca.scores, ml.fit_dbscan(pca.scores, 0.7, 5).labels)
seen["loaded by fits"] = sorted(HEAVY & set(sys.modules))

ml.plots.use_style()
ml.plots.biplot(pca, groups=penguins["species"]).figure.savefig("biplot.png")
for name, result in results.items():
    getattr(ml.plots, name)(result).figure.savefig(f"{name}.png")

ml.widgets.logistic_stepper(X["body_mass_g"], male)  # it draws contours
stepper = ml.widgets.kmeans_stepper(X, 3)
seen["shown as"] = list(stepper._repr_mimebundle_()[0])
seen["captions"] = list(stepper.scene.captions)
stepper.to_html("stepper.html")

for package in ml, ml.plots, ml.widgets:
    for name in package.__all__:
        getattr(package, name)  # a lazy import would hide a missing dependency

seen["installed"] = [found.name.lower().replace("_", "-") for found in metadata.distributions()]
seen["origin"] = json.loads(metadata.distribution("mlcourse").read_text("direct_url.json"))["url"]
print(json.dumps(seen))
