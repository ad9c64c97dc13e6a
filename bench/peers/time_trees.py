"""Train scikit-learn's or LightGBM's boosted trees. Each line of standard input is a request, answered by a line."""

import json
import sys
import time

import numpy as np
from sklearn import datasets, ensemble, metrics, model_selection


def make(peer, classifies):
    if peer == "lightgbm":
        import lightgbm

        return (lightgbm.LGBMClassifier if classifies else lightgbm.LGBMRegressor)(verbose=-1, n_jobs=-1)
    kind = ensemble.HistGradientBoostingClassifier if classifies else ensemble.HistGradientBoostingRegressor
    return kind(early_stopping=False)


def cross_validate(name, classifies):
    """The data, its folds, and scikit-learn's mean held-out error: cross-entropy, or squared error."""
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    x = x.astype("float32")
    folds = list(model_selection.KFold(5, shuffle=True, random_state=0).split(x))
    errors = []
    for train, test in folds:
        model = make("scikit-learn", classifies).fit(x[train], y[train])
        if classifies:
            errors.append(metrics.log_loss(y[test], model.predict_proba(x[test]), labels=model.classes_))
        else:
            errors.append(metrics.mean_squared_error(y[test], model.predict(x[test])))
    folds = [[part.tolist() for part in fold] for fold in folds]
    return {"x": x.tolist(), "y": y.tolist(), "folds": folds, "error": np.mean(errors)}


def time_peer(peer, file):
    arrays = np.load(file)
    x, y, model = arrays["x"], arrays["y"], make(peer, classifies=False)
    start = time.perf_counter()
    model.fit(x, y)
    fitted = time.perf_counter()
    predicted = model.predict(x)
    return {
        "fit": fitted - start,
        "predict": time.perf_counter() - fitted,
        "error": float(np.mean((predicted - y) ** 2)),
    }


for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps((time_peer if "peer" in request else cross_validate)(**request)), flush=True)
