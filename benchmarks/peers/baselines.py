"""scikit-learn's side of MeasuredData and DigitClasses."""

import time

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import mean_absolute_error, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from serve import serve

SCORES = {"RMSE": root_mean_squared_error, "MAE": mean_absolute_error, "AUC": roc_auc_score}
INNER_FOLDS = KFold(5, shuffle=True, random_state=0)
MAX_KERNEL_ROWS = 2000


def read_spectra(path):
    table = pd.read_csv(path)
    bins = table.filter(regex=r"^bin\d+").to_numpy()
    variate = (bins - bins.mean(1, keepdims=True)) / bins.std(1, keepdims=True)
    return [bins / bins.sum(1, keepdims=True), variate], table["target"], table["fold"]


def read_clouds(path):
    """Summarizes each cloud by each axis's mean, deviation, minimum and maximum."""
    atoms = pd.read_csv(path, index_col="id").drop(columns="element", errors="ignore")
    targets = pd.read_csv(path.replace("atoms", "targets"), index_col="id")
    masses = atoms.pop("mass")
    weights = masses / masses.groupby("id").transform("sum")
    mean = atoms.mul(weights, axis=0).groupby("id").sum()
    variance = (atoms**2).mul(weights, axis=0).groupby("id").sum() - mean**2
    parts = [mean, variance.clip(lower=0) ** 0.5, atoms.groupby("id").min(), atoms.groupby("id").max()]
    column = "target" if "target" in targets else "gap_ev"
    return [pd.concat(parts, axis=1).loc[targets.index].to_numpy()], targets[column], targets["fold"]


def validate(model, inputs, targets, folds, score):
    """Returns the mean score over the folds, and the seconds for one."""
    start, scores = time.perf_counter(), []
    for fold in np.unique(folds):
        train, test = folds != fold, folds == fold
        scaler, mean = StandardScaler().fit(inputs[train]), targets[train].mean()
        model.fit(scaler.transform(inputs[train]), targets[train] - mean)
        scores.append(SCORES[score](targets[test], model.predict(scaler.transform(inputs[test])) + mean))
    return np.mean(scores), (time.perf_counter() - start) / len(scores)


def score_best(path, score, threads):
    """Returns the best model's score, picked afterwards, and kernel ridge's seconds a fold, or 0."""
    are_clouds = path.endswith("atoms.csv")
    variants, targets, folds = (read_clouds if are_clouds else read_spectra)(path)
    results, kernel_seconds = [], 0
    for inputs in variants:
        if are_clouds:
            kinds = (RandomForestRegressor, ExtraTreesRegressor)
            models = [kind(200, max_features=1 / 3, n_jobs=threads, random_state=0) for kind in kinds]
        else:
            models = [GridSearchCV(PLSRegression(), {"n_components": range(2, 22, 2)}, cv=INNER_FOLDS)]
        results += [validate(model, inputs, targets, folds, score)[0] for model in models]
        if len(inputs) <= MAX_KERNEL_ROWS:
            grid = {"alpha": np.logspace(-7, 0, 8), "gamma": np.logspace(-3, 0, 4) / inputs.shape[1]}
            ridge = GridSearchCV(KernelRidge(kernel="rbf"), grid, cv=INNER_FOLDS, scoring="neg_mean_squared_error")
            result, kernel_seconds = validate(ridge, inputs, targets, folds, score)
            results.append(result)
    return (max if score == "AUC" else min)(results), kernel_seconds


def classify_digits(train, train_digits, test, test_digits):
    """Returns the accuracy of a support vector machine on raw pixels, and its seconds of training."""
    start = time.perf_counter()
    model = SVC(C=10).fit(train.reshape(len(train_digits), -1), train_digits)
    seconds = time.perf_counter() - start
    return model.score(test.reshape(len(test_digits), -1), test_digits), seconds


serve(score_best, classify_digits)
