"""Realistic bugs, each an edit to textbook.py, with the expected finding code."""

from pathlib import Path

TEXTBOOK = Path(__file__).with_name("textbook.py").read_text()
CLASS_NAMES = {
    "lda": "LDA",
    "qda": "QDA",
    "naive_bayes": "NaiveBayes",
    "logistic": "Logistic",
    "knn": "KNN",
}
ARGMAX = "self.classes[self.predict_proba(X).argmax(axis=1)]"
QUERY = "self.compute_scores(np.asarray(X, dtype=float))"
SQUARED = "((X[:, None] - self.X) ** 2).sum(axis=2)"

# (kind, code of the finding, the text to replace, its replacement)
FLAWS = [
    ("lda", "prior_left_out", " + np.log(self.priors)", ""),
    ("lda", "prior_not_logged", "np.log(self.priors)", "self.priors"),
    ("lda", "priors", "np.log(self.priors)", "np.log10(self.priors)"),
    ("lda", "agreement", ".sum(axis=0) / 2", ".sum(axis=0)"),
    ("lda", "total_covariance", "centered.T @ centered / (len(X) - len(groups))", "np.atleast_2d(np.cov(X.T))"),
    ("lda", "pooled_over_n_minus_one", "len(X) - len(groups)", "len(X) - 1"),
    ("lda", "agreement", "len(X) - len(groups)", "len(X) - 2"),
    ("lda", "covariances_ignored", "inv(pooled)", "inv(np.diag(np.diag(pooled)))"),
    ("lda", "covariances_ignored", "np.linalg.inv(pooled)", "np.diag(1 / np.diag(pooled))"),
    ("lda", "affine_invariance", "np.linalg.inv(pooled)", "pooled"),
    ("lda", "affine_invariance", "inv(pooled)", "inv(pooled + 0.001 * np.eye(len(pooled)))"),
    ("lda", "far_from_the_data", "scores - scores.max(axis=1, keepdims=True)", "scores"),
    ("lda", "queries_apart", QUERY, "self.compute_scores(X - X.mean(axis=0))"),
    ("lda", "label_names", ARGMAX, "self.predict_proba(X).argmax(axis=1)"),
    ("lda", "label_names", "np.unique(y)", "np.array(sorted(set(y), key=str))"),
    ("lda", "row_order", "np.unique(y)", "np.array(list(dict.fromkeys(y)))"),
    ("lda", "runs", "np.unique(y)", "np.unique(y)[:2]"),
    ("lda", "whole_numbers", "        X = np.asarray(X, dtype=float)\n", "        X = X.copy()\n        X *= 1.0\n"),
    ("qda", "log_determinant_missing", " - np.log(np.linalg.det(covariance)) / 2", ""),
    ("qda", "log_determinant_not_halved", "det(covariance)) / 2", "det(covariance))"),
    ("qda", "agreement", "- np.log(np.linalg.det", "+ np.log(np.linalg.det"),
    ("qda", "half_missing", "distance / 2", "distance"),
    ("qda", "quadratic_log_odds", "distance / 2", "np.sqrt(distance) / 2"),
    ("qda", "covariances_ignored", "np.atleast_2d(np.cov(rows.T))", "np.diag(rows.var(axis=0))"),
    ("qda", "runs", "np.atleast_2d(np.cov(rows.T))", "np.cov(rows.T)"),
    ("qda", "refitting_forgets", "self.fits = []", "self.fits = getattr(self, 'fits', [])"),
    ("qda", "refitting_forgets", "self.fits = []", "type(self).fits = []"),
    ("qda", "far_from_the_data", "scores.max(axis=1, keepdims=True)", "scores.max()"),
    ("qda", "sum_to_one", "weights.sum(axis=1, keepdims=True)", "weights.sum(axis=0)"),
    ("qda", "inputs_unchanged", "            covariance = np.at", "            X -= 1\n            covariance = np.at"),
    ("naive_bayes", "prior_left_out", " + self.log_priors", ""),
    ("naive_bayes", "sd_as_variance", "rows.var(axis=0)", "rows.std(axis=0)"),
    ("naive_bayes", "log_determinant_missing", " - np.log(self.variances) / 2", ""),
    ("naive_bayes", "agreement", "rows.var(axis=0)", "X.var(axis=0)"),
    ("naive_bayes", "unit_invariance", "rows.var(axis=0)", "np.full(X.shape[1], rows.var())"),
    ("naive_bayes", "agreement", "terms.sum(axis=2)", "terms.mean(axis=2)"),
    ("naive_bayes", "additive_log_odds", "terms.sum(axis=2)", "np.logaddexp.reduce(terms, axis=2)"),
    ("naive_bayes", "feature_order", "terms.sum(axis=2)", "terms[:, :, :2].sum(axis=2)"),
    ("naive_bayes", "far_from_the_data", "terms.sum(axis=2)", "np.log(np.exp(terms.sum(axis=2)) + 1e-300)"),
    ("naive_bayes", "agreement", f"compute_softmax({QUERY})", f"compute_softmax({QUERY}).round(2)"),
    ("logistic", "no_intercept", "np.column_stack([np.ones(len(X)), X])", "X"),
    ("logistic", "columns_swapped", "[1 - probability, probability]", "[probability, 1 - probability]"),
    ("logistic", "score_equations", "range(8)", "range(1)"),
    ("logistic", "score_equations", "np.linalg.solve(hessian, gradient)", "0.01 * gradient"),
    ("logistic", "score_equations", "A.T @ (ones - p),", "A.T @ (ones - p) - 0.1 * self.beta,"),
    ("logistic", "far_from_the_data", "1 / (1 + np.exp(-z))", "np.exp(z) / (1 + np.exp(z))"),
    ("logistic", "linear_log_odds", "1 / (1 + np.exp(-z))", "np.clip(0.5 + z / 4, 0, 1)"),
    ("logistic", "label_names", "y == self.classes[1]", "y == 1"),
    ("logistic", "predict_agrees", ARGMAX, "self.classes[(self.design(X) @ self.beta > 0.5) * 1]"),
    ("logistic", "predict_agrees", ARGMAX, "self.classes[(self.predict_proba(X)[:, 1] > 0.55) * 1]"),
    ("logistic", "runs", "np.column_stack([1 - probability, probability])", "probability[:, None]"),
    ("knn", "not_euclidean", SQUARED, "abs(X[:, None] - self.X).sum(axis=2)"),
    ("knn", "rigid_invariance", SQUARED, "abs(X[:, None] - self.X).max(axis=2)"),
    ("knn", "rigid_invariance", SQUARED, "(X[:, None] - self.X).sum(axis=2) ** 2"),
    ("knn", "features_scaled", "- self.X) ** 2)", "- self.X) ** 2 / self.X.var(axis=0))"),
    ("knn", "farthest_chosen", "argsort(distances", "argsort(-distances"),
    ("knn", "no_training_error", "[:, : self.k]", "[:, 1 : self.k + 1]"),
    ("knn", "no_training_error", "argsort(distances", "argsort(np.where(distances, distances, np.inf)"),
    ("knn", "one_too_many", ": self.k]", ": self.k + 1]"),
    ("knn", "agreement", "self.k = n_neighbors", "self.k = 5"),
    ("knn", "agreement", "self.k = n_neighbors", "self.k = n_neighbors | 1"),
    ("knn", "sum_to_one", "self.classes).mean(axis=1)", "self.classes).sum(axis=1)"),
    ("knn", "agreement", "self.X, self.y = X, y", "self.X, kept = np.unique(X, axis=0, return_index=True)\n        self.y = y[kept]"),
]  # fmt: skip


def edit_textbook_source(old, new):
    assert TEXTBOOK.count(old) == 1, old
    return TEXTBOOK.replace(old, new)


def create_flawed_class(kind, old, new):
    namespace = {}
    exec(edit_textbook_source(old, new), namespace)
    return namespace[CLASS_NAMES[kind]]
