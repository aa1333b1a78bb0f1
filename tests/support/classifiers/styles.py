"""Correct classifiers, in styles that differ from textbook.py as much as students' do."""

import heapq
import math
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from scipy.spatial import KDTree
from sklearn import discriminant_analysis, linear_model, naive_bayes, neighbors

from . import textbook
from .flaws import CLASS_NAMES


class ByProbability:
    def predict(self, X):
        return [self.labels[best] for best in np.argmax(self.predict_proba(X), axis=1)]


class GradientDescent(ByProbability):
    def fit(self, X, y):  # it does not return self
        self.labels = sorted(set(y))
        self.mean, self.std = X.mean(axis=0), X.std(axis=0)
        Z, target = (X - self.mean) / self.std, (y == self.labels[1]).astype(float)
        self.w, self.b = np.random.randn(X.shape[1]) * 0.01, 0.0
        for _ in range(5000):
            error = special.expit(Z @ self.w + self.b) - target
            slope = Z.T @ error / len(y)
            self.w, self.b = self.w - slope, self.b - error.mean()
            if max(*abs(slope), abs(error.mean())) < 1e-5:
                break

    def predict_proba(self, X):
        z = np.clip((X - self.mean) / self.std @ self.w + self.b, -30, 30)
        return np.c_[1 / (1 + np.exp(z)), 1 / (1 + np.exp(-z))]


class Minimizer(ByProbability):
    def fit(self, X, y):
        self.labels, y = np.unique(y, return_inverse=True)
        A = np.c_[X, np.ones(len(X))]
        loss = lambda b: np.logaddexp(0, A @ b).sum() - y @ A @ b  # noqa: E731
        self.b = optimize.minimize(loss, np.zeros(A.shape[1])).x
        return self

    def predict_proba(self, X):
        p = special.expit(X @ self.b[:-1] + self.b[-1]).astype(np.float32)
        return np.stack([1 - p, p], axis=1)


class PandasGaussian(ByProbability):
    def fit(self, X, y):
        groups = pd.DataFrame(X).groupby(y)
        self.labels, self.sizes = list(groups.groups), groups.size()
        self.means = groups.mean()
        self.covariances = {label: rows.cov().to_numpy() for label, rows in groups}
        return self

    def get_density(self, label):
        return stats.multivariate_normal(self.means.loc[label], self.get_covariance(label))

    def predict_proba(self, X):
        logs = {
            k: np.atleast_1d(self.get_density(k).logpdf(X)) + math.log(self.sizes[k])
            for k in self.labels
        }
        return pd.DataFrame(special.softmax(pd.DataFrame(logs).to_numpy(), axis=1))


class PandasQDA(PandasGaussian):
    def get_covariance(self, label):
        return self.covariances[label]


class PandasLDA(PandasGaussian):
    def get_covariance(self, label):
        scatter = sum((self.sizes[k] - 1) * self.covariances[k] for k in self.labels)
        return scatter / self.sizes.sum()


class CholeskyQDA(ByProbability):
    def fit(self, X, y):
        self.labels = np.unique(y)
        self.groups = [X[y == label] for label in self.labels]
        return self

    def compute_score(self, rows, X):
        ridge = 1e-6 * np.eye(X.shape[1])
        L = np.linalg.cholesky(np.cov(rows, rowvar=False, bias=True) + ridge)
        whitened = np.linalg.solve(L, (X - rows.mean(axis=0)).T)
        return math.log(len(rows)) - np.log(np.diag(L)).sum() - 0.5 * (whitened**2).sum(axis=0)

    def predict_proba(self, X):
        logs = np.array([self.compute_score(rows, X) for rows in self.groups]).T
        return np.exp(logs - special.logsumexp(logs, axis=1, keepdims=True))


class SpheringLDA(ByProbability):
    def fit(self, X, y):
        self.labels, y, self.counts = np.unique(y, return_inverse=True, return_counts=True)
        self.means = np.array([X[y == k].mean(axis=0) for k in range(len(self.labels))])
        _, sizes, axes = np.linalg.svd(X - self.means[y], full_matrices=False)
        self.sphere = axes.T / sizes * math.sqrt(len(X) - len(self.labels))
        return self

    def predict_proba(self, X):
        offsets = (X[:, None] - self.means) @ self.sphere
        return special.softmax(np.log(self.counts) - 0.5 * (offsets**2).sum(axis=2), axis=1)


class PurePythonBayes(ByProbability):
    def fit(self, X, y):
        self.labels, self.model = sorted(set(y)), []
        for label in self.labels:
            rows = [row for row, row_label in zip(X.tolist(), y, strict=True) if row_label == label]
            features = []
            for column in zip(*rows, strict=True):
                mean = sum(column) / len(rows)
                features.append((mean, sum((v - mean) ** 2 for v in column) / (len(rows) - 1)))
            self.model.append((len(rows), features))
        return self

    def predict_proba(self, X):
        table = []
        for row in X:
            logs = [
                math.log(n)
                - sum((x - m) ** 2 / v + math.log(v) for x, (m, v) in zip(row, f, strict=True)) / 2
                for n, f in self.model
            ]
            weights = [math.exp(log - max(logs)) for log in logs]
            table.append([weight / sum(weights) for weight in weights])
        return table


class SmoothedBayes(CholeskyQDA):
    def compute_score(self, rows, X):
        std = np.sqrt(rows.var(axis=0) + 1e-9)
        return math.log(len(rows)) + stats.norm.logpdf(X, rows.mean(axis=0), std).sum(axis=1)


class Neighbors:
    def __init__(self, n_neighbors=3):
        self.n_neighbors = n_neighbors

    def fit(self, X, y):
        self.X, self.y = X, y
        return self

    def predict_proba(self, X):
        votes = [Counter(self.y[self.find_neighbors(x)]) for x in X]
        return [[vote[label] / vote.total() for label in sorted(set(self.y))] for vote in votes]

    def predict(self, X):
        return np.array([Counter(self.y[self.find_neighbors(x)]).most_common(1)[0][0] for x in X])


class HeapKNN(Neighbors):
    def find_neighbors(self, x):
        rows = reversed(range(len(self.X)))
        return heapq.nsmallest(self.n_neighbors, rows, key=lambda i: math.dist(x, self.X[i]))


class TreeKNN(Neighbors):
    def find_neighbors(self, x):
        return np.atleast_1d(KDTree(self.X).query(x, self.n_neighbors)[1])


class AllTiedVote(Neighbors):
    def find_neighbors(self, x):
        distances = np.linalg.norm(self.X - x, axis=1)
        return distances <= np.sort(distances)[self.n_neighbors - 1] * (1 + 1e-9)


class RandomTies(Neighbors):
    def find_neighbors(self, x):
        tie_breakers = np.random.default_rng().random(len(self.X))
        return np.lexsort([tie_breakers, np.linalg.norm(self.X - x, axis=1).round(9)])[
            : self.n_neighbors
        ]


CORRECT_CLASSIFIERS = [
    *((kind, getattr(textbook, name)) for kind, name in CLASS_NAMES.items()),
    ("logistic", GradientDescent),
    ("logistic", Minimizer),
    ("lda", PandasLDA),
    ("lda", SpheringLDA),
    ("qda", PandasQDA),
    ("qda", CholeskyQDA),
    ("naive_bayes", PurePythonBayes),
    ("naive_bayes", SmoothedBayes),
    ("knn", HeapKNN),
    ("knn", TreeKNN),
    ("knn", AllTiedVote),
    ("knn", RandomTies),
    ("logistic", partial(linear_model.LogisticRegression, C=np.inf)),
    ("lda", discriminant_analysis.LinearDiscriminantAnalysis),
    ("qda", discriminant_analysis.QuadraticDiscriminantAnalysis),
    ("naive_bayes", naive_bayes.GaussianNB),
    ("knn", neighbors.KNeighborsClassifier()),
]
