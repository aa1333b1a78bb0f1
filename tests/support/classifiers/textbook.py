"""The five classifiers as a competent student implements them. flaws.py edits this text."""

import numpy as np


def compute_softmax(scores):
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


class Base:
    def fit(self, X, y):
        X = np.asarray(X, dtype=float)
        self.classes = np.unique(y)
        self.learn(X, y, [X[y == label] for label in self.classes])
        return self

    def predict_proba(self, X):
        return compute_softmax(self.compute_scores(np.asarray(X, dtype=float)))

    def predict(self, X):
        return self.classes[self.predict_proba(X).argmax(axis=1)]


class LDA(Base):
    def learn(self, X, y, groups):
        self.priors = np.array([len(rows) / len(X) for rows in groups])
        self.means = np.array([rows.mean(axis=0) for rows in groups])
        centered = np.vstack([rows - rows.mean(axis=0) for rows in groups])
        pooled = centered.T @ centered / (len(X) - len(groups))
        self.slopes = np.linalg.inv(pooled) @ self.means.T

    def compute_scores(self, X):
        return X @ self.slopes - (self.means.T * self.slopes).sum(axis=0) / 2 + np.log(self.priors)


class QDA(Base):
    def learn(self, X, y, groups):
        self.fits = []
        for rows in groups:
            covariance = np.atleast_2d(np.cov(rows.T))
            self.fits.append((len(rows) / len(X), rows.mean(axis=0), covariance))

    def compute_scores(self, X):
        columns = []
        for prior, mean, covariance in self.fits:
            distance = ((X - mean) @ np.linalg.inv(covariance) * (X - mean)).sum(axis=1)
            columns.append(np.log(prior) - distance / 2 - np.log(np.linalg.det(covariance)) / 2)
        return np.column_stack(columns)


class NaiveBayes(Base):
    def learn(self, X, y, groups):
        self.log_priors = np.log([len(rows) / len(X) for rows in groups])
        self.centers = np.array([rows.mean(axis=0) for rows in groups])
        self.variances = np.array([rows.var(axis=0) for rows in groups])

    def compute_scores(self, X):
        terms = -((X[:, None] - self.centers) ** 2) / self.variances / 2
        terms = terms - np.log(self.variances) / 2
        return terms.sum(axis=2) + self.log_priors


class Logistic(Base):
    def design(self, X):
        return np.column_stack([np.ones(len(X)), X])

    def learn(self, X, y, groups):
        A, ones = self.design(X), y == self.classes[1]
        self.beta = np.zeros(A.shape[1])
        for _ in range(8):
            p = 1 / (1 + np.exp(-A @ self.beta))
            gradient, hessian = A.T @ (ones - p), (A.T * p * (1 - p)) @ A
            self.beta = self.beta + np.linalg.solve(hessian, gradient)

    def predict_proba(self, X):
        z = self.design(X) @ self.beta
        probability = 1 / (1 + np.exp(-z))
        return np.column_stack([1 - probability, probability])


class KNN(Base):
    def __init__(self, n_neighbors=5):
        self.k = n_neighbors

    def learn(self, X, y, groups):
        self.X, self.y = X, y

    def predict_proba(self, X):
        distances = ((X[:, None] - self.X) ** 2).sum(axis=2)
        nearest = np.argsort(distances, axis=1)[:, : self.k]
        return (self.y[nearest][:, :, None] == self.classes).mean(axis=1)
