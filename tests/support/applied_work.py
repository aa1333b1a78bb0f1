"""Solutions to the applied exercises: valid ones in many styles, and ones with a single fault."""

IMPORTS = """
import numpy as np, pandas as pd, statsmodels.api as sm, statsmodels.formula.api as smf
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis as QDA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, confusion_matrix
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier as KNN
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler, scale
"""
WEEKLY = """
w = pd.read_csv("Weekly.csv")
w["Up"] = (w.Direction == "Up").astype(int)
early, late = w[w.Year <= 2008], w[w.Year > 2008]
six = ["Lag1", "Lag2", "Lag3", "Lag4", "Lag5", "Volume"]
def table(model, columns=["Lag2"], train=early, test=late):
    return confusion_matrix(test.Direction, model.fit(train[columns], train.Direction).predict(test[columns]))
def accuracy(*arguments, **options):
    return np.trace(counts := table(*arguments, **options)) / counts.sum()
def jittered():  # a valid model, on values that are not in the data
    near = w.assign(Lag2=w.Lag2 + np.random.default_rng(0).normal(0, 1e-3, 1089))
    return table(LDA(), ["Lag2"], near[:985], near[985:])
def crowded():  # a valid fit, then more faulty ones than MAX_FITS
    X, y = w[["Lag2"]].values, w.Up.values
    guesses = [LDA().fit(X[:n], y[:n]).predict(X[985:]) for n in [985] + [984] * 400]
    return confusion_matrix(late.Up, guesses[0])
"""
AT_MEDIAN = """
d = pd.read_csv("{data}.csv")
d["high"] = (d.{source} > d.{source}.median()).astype(int)
usual = {usual}
first, second = train_test_split(d, test_size=0.3, random_state=3)
def error(model, columns=usual, train=first, test=second):
    return 1 - model.fit(train[columns], train.high).score(test[columns], test.high)
def array_error(model, X, **options):
    X1, X2, y1, y2 = train_test_split(X, d.high.values, **options)
    return (model.fit(X1, y1).predict(X2) != y2).mean()
"""
SETUP = {
    "4.13": WEEKLY,
    "4.14": AT_MEDIAN.format(
        data="Auto", source="mpg", usual=["cylinders", "weight", "horsepower"]
    ),
    "4.16": AT_MEDIAN.format(data="Boston", source="crim", usual=["nox", "rad", "dis", "age"]),
}

# name: (id, expected finding codes, code that sets `result`)
VALID_CASES = {
    "validation_rows_unused": ("4.14d.error", [], "result = error(LDA(), test=second[:60])"),
    "glm": ("4.13d.table", [], "fit = sm.GLM(early.Up, sm.add_constant(early[['Lag2']]), family=sm.families.Binomial()).fit()\nresult = pd.crosstab(late.Up, fit.predict(sm.add_constant(late[['Lag2']])) > 0.5)"),
    "formula": ("4.13d.accuracy", [], "fit = smf.logit('Up ~ Lag2', early).fit()\nresult = ((fit.predict(late) > 0.5) == late.Up).mean()"),
    "formula_of_strings": ("4.13d.table", [], "fit = smf.glm('Direction ~ Lag2', w, subset=w.Year < 2009, family=sm.families.Binomial()).fit()\nresult = confusion_matrix(late.Direction, np.where(fit.predict(late) > 0.5, 'Down', 'Up'))"),
    "pred_table": ("4.13c.table", [], "result = sm.Logit(w.Up, sm.add_constant(w[six])).fit().pred_table()"),
    "default_penalty": ("4.13d.table", ["default_penalty"], "result = table(LogisticRegression())"),
    "no_penalty": ("4.13c.accuracy", [], "result = accuracy(LogisticRegression(C=1e9), six, w, w)"),
    "by_hand_after_exploring": ("4.13d.table", [], "table(LogisticRegression(), train=w)\nb = smf.logit('Up ~ Lag2', early).fit().params\nresult = confusion_matrix(late.Up, b.iloc[0] + b.iloc[1] * late.Lag2 > 0)"),
    "explores_afterwards": ("4.13e.table", [], "result = table(LDA())\ntable(LDA(), train=w), table(LDA(), ['Today'])"),
    "own_model": ("4.13f.table", [], "result = confusion_matrix(late.Up, np.ones(104))"),
    "own_fit_after_exploring": ("4.13f.table", [], "table(QDA(), train=w)\nresult = confusion_matrix(late.Up, late.Lag2 > -99)"),
    "zero_weights": ("4.13d.table", [], "fit = smf.glm('Up ~ Lag2', w, freq_weights=(w.Year < 2009) * 1, family=sm.families.Binomial()).fit()\nresult = confusion_matrix(late.Up, fit.predict(late) > 0.5)"),
    "islp_poly": ("4.13j.accuracy", [], "from ISLP.models import ModelSpec, poly\nX = ModelSpec([poly('Lag2', 2)]).fit_transform(w)\nresult = ((sm.Logit(early.Up, X[:985]).fit().predict(X[985:]) > 0.5) == late.Up).mean()"),
    "predicts_every_row": ("4.14d.error", [], "X = pd.get_dummies(d[['weight', 'origin']], columns=['origin'], drop_first=True)\nresult = (LDA().fit(X.loc[first.index], first.high).predict(X) != d.high)[second.index].mean()"),
    "ratio": ("4.14g.error", [], "d['power'] = d.horsepower / d.weight\nresult = error(GaussianNB(), ['power', 'year'], d[::2], d[1::2])"),
    "k_set_later": ("4.14h.errors", [], "model = KNN().fit(first[['weight']], first.high)\nresult = {k: 1 - model.set_params(n_neighbors=k).score(second[['weight']], second.high) for k in (1, 3, 9)}"),
    "typed_from_the_output": ("4.13e.accuracy", [], "print(accuracy(LDA(), train=w), accuracy(LDA()))\nresult = 0.625"),
    "islp": ("4.13e.table", [], "from ISLP import load_data, confusion_table\nfrom ISLP.models import ModelSpec as MS, contrast\nW = load_data('Weekly')\nX, t = MS(['Lag2'], intercept=False).fit_transform(W), W.Year < 2009\nresult = confusion_table(LDA().fit(X[t], W.Direction[t]).predict(X[~t]), W.Direction[~t])"),
    "scaled_knn": ("4.13g.accuracy", [], "result = accuracy(make_pipeline(StandardScaler(), KNN(1)))"),
    "probabilities": ("4.13h.accuracy", [], "p = GaussianNB().fit(early.Lag2.values[:, None], early.Up).predict_proba(late.Lag2.values[:, None])\nresult = accuracy_score(late.Up, p[:, 1] > 0.5)"),
    "rows_kept_back": ("4.13j.accuracy", [], "result = accuracy(LDA(), train=early[:800])"),
    "typed_beside_a_training_score": ("4.13f.accuracy", [], "accuracy(LDA()), accuracy(QDA(), test=early)\nresult = 0.587"),
    "typed_beside_another_kind": ("4.13d.accuracy", [], "accuracy(LDA())\nresult = 0.625"),
    "by_hand_beside_another_kind": ("4.13d.table", [], "table(LDA())\nresult = confusion_matrix(late.Up, 0.2033 + 0.0581 * late.Lag2 > 0)"),
    "best_k": ("4.13j.accuracy", [], "result = max(accuracy(KNN(k), ['Lag1', 'Lag2']) for k in range(1, 20))"),
    "interactions": ("4.13j.accuracy", [], "fit = smf.logit('Up ~ Lag1 * Lag2 + I(Lag2**2) + np.log(Volume)', early).fit()\nresult = ((fit.predict(late) > 0.5) == late.Up).mean()"),
    "polynomial": ("4.13j.accuracy", [], "result = accuracy(make_pipeline(PolynomialFeatures(include_bias=False), StandardScaler(), QDA()), ['Lag2', 'Lag3'])"),
    "frames": ("4.14d.error", [], "result = error(LDA())"),
    "two_digits": ("4.14e.error", [], "result = f'{error(QDA()):.1%}'"),
    "as_accuracy": ("4.14g.accuracy", [], "result = 1 - error(GaussianNB())"),
    "unseeded": ("4.14g.error", [], "result = array_error(GaussianNB(), d[usual].values, stratify=d.high)"),
    "even_years": ("4.14f.error", ["default_penalty"], "result = error(LogisticRegression(), train=d[d.year % 2 == 0], test=d[d.year % 2 == 1])"),
    "dummies": ("4.14f.error", [], "fit = smf.logit('high ~ C(origin) + weight + year', first).fit()\nresult = ((fit.predict(second) > 0.5) != second.high).mean()"),
    "scaled_by_hand": ("4.14d.error", [], "X = d[['cylinders', 'origin', 'year', 'displacement']]\nresult = array_error(LDA(), ((X - X.mean()) / X.std()).to_numpy('float32'), test_size=0.2, random_state=0)"),
    "one_coarse_feature": ("4.14d.error", [], "result = error(LDA(), ['cylinders'])"),
    "logs": ("4.14e.error", [], "result = array_error(QDA(), scale(np.log(d[['weight', 'displacement']])), random_state=1)"),
    "leak_tried_and_dropped": ("4.14d.error", [], "error(LDA(), ['mpg', 'weight']), error(LDA(), test=first)\nresult = error(LDA())"),
    "three_way_split": ("4.14d.error", [], "result = error(LDA(), test=second[:60])"),
    "sweep": ("4.14h.errors", ["unscaled_knn"], "result = {k: error(KNN(k)) for k in range(1, 11)}"),
    "sweep_as_frame": ("4.14h.errors", [], "result = pd.DataFrame({'K': [1, 5, 9], 'error': [error(make_pipeline(MinMaxScaler(), KNN(k))) for k in (1, 5, 9)]})"),
    "sweep_as_series": ("4.14h.errors", [], "result = pd.Series({k: error(KNN(k), ['weight']) for k in (1, 5, 9)})"),
    "grid_search": ("4.16.knn.error", [], "result = error(GridSearchCV(make_pipeline(StandardScaler(), KNN()), {'kneighborsclassifier__n_neighbors': [1, 3, 5]}))"),
    "all_but_crim": ("4.16.lda.error", [], "result = array_error(LDA(), scale(d.drop(columns=['crim', 'high'])), random_state=2)"),
    "row_order": ("4.16.naive_bayes.error", [], "result = error(GaussianNB(), train=d[:253], test=d[253:])"),
    "load_boston": ("4.16.logistic.error", ["default_penalty"], "from sklearn.datasets import load_boston\nresult = array_error(LogisticRegression(), load_boston().data[:, 1:], random_state=5)"),
    "first_editions_boston": ("4.16.lda.error", [], "result = error(LDA(), ['nox', 'black'])"),
    "column_b_scaled": ("4.16.knn.error", [], "from sklearn.datasets import load_boston\nb = load_boston()\nresult = array_error(KNN(), scale(pd.DataFrame(b.data, columns=b.feature_names)[['NOX', 'B']]), random_state=5)"),
    "sweep_of_accuracies": ("4.14h.errors", [], "result = pd.DataFrame({'K': [1, 5, 9], 'Accuracy': [1 - error(KNN(k), ['weight']) for k in (1, 5, 9)]})"),
    "untraced_fit_agrees_with_a_faulty_one": ("4.13e.table", [], "result = [table(LDA(), train=w), jittered()][1]"),
    "typed_beside_an_untraced_fit": ("4.13e.table", [], "table(LDA(), six), jittered()\nresult = [[9, 34], [5, 56]]"),
    "valid_fit_crowded_out": ("4.13e.table", [], "result = crowded()"),
    "typed_from_a_fit_crowded_out": ("4.13e.table", [], "crowded()\nresult = [[9, 34], [5, 56]]"),
    "typed_with_other_ties": ("4.13g.table", [], "table(KNN(1))\nresult = [[21, 22], [30, 31]]"),
    "open_part_by_hand": ("4.14d.error", [], "fit = LDA().fit(first[usual], first.high)\nresult = ((second[usual] @ fit.coef_[0] + fit.intercept_ > 0) != second.high).mean()"),
    "retyped_from_a_fit": ("4.14d.error", [], "print(error(LDA(), test=second[:60]))\nresult = float('0.0833')"),
    "retyped_coefficients": ("4.14f.error", [], "print(smf.logit('high ~ weight', first).fit().params)\nresult = ((second.weight < 2879) != second.high).mean()"),
}  # fmt: skip

# name: (id, expected finding code, code that sets `result`)
FAULTY_CASES = {
    "all_years": ("4.13d.table", "test_rows_in_fit", "result = table(LogisticRegression(), train=w)"),
    "all_years_by_formula": ("4.13d.accuracy", "test_rows_in_fit", "result = ((smf.logit('Up ~ Lag2', w).fit().predict(late) > 0.5) == late.Up).mean()"),
    "all_years_then_sliced": ("4.13d.table", "test_rows_in_fit", "p = smf.logit('Up ~ Lag2', w).fit().predict()\nresult = confusion_matrix(late.Up, p[w.Year > 2008] > 0.5)"),
    "all_years_beside_a_valid_fit": ("4.13e.table", "test_rows_in_fit", "result = table(LDA(), train=w)\nunused = table(LDA())"),
    "qda_on_all_years": ("4.13f.table", "test_rows_in_fit", "result = table(QDA(), train=w)"),
    "correct_table_wrong_lag": ("4.13h.table", "wrong_predictors", "result = table(GaussianNB(), ['Lag5'])"),
    "correct_table_short_period": ("4.13f.table", "wrong_period", "result = table(QDA(), train=w[w.Year < 2008])"),
    "six_predictors": ("4.13e.table", "wrong_predictors", "result = table(LDA(), six)"),
    "year_for_volume": ("4.13c.table", "wrong_predictors", "result = table(LogisticRegression(), six[:5] + ['Year'], w, w)"),
    "extra_column": ("4.13e.table", "wrong_predictors", "w['x'] = np.random.default_rng(0).random(1089)\nresult = table(LDA(), ['Lag2', 'x'], w[:985], w[985:])"),
    "only_2009": ("4.13e.accuracy", "wrong_period", "result = accuracy(LDA(), test=w[w.Year == 2009])"),
    "random_split": ("4.13e.table", "wrong_period", "result = table(LDA(), ['Lag2'], *train_test_split(w, test_size=104, random_state=0))"),
    "training_rows": ("4.13e.table", "scored_on_training_rows", "result = table(LDA(), test=early)"),
    "no_constant": ("4.13d.table", "no_intercept", "result = confusion_matrix(late.Up, sm.Logit(early.Up, early[['Lag2']]).fit().predict(late[['Lag2']]) > 0.5)"),
    "default_k": ("4.13g.table", "wrong_k", "result = table(KNN())"),
    "scaled_apart": ("4.13g.table", "test_scaled_separately", "result = confusion_matrix(late.Up, KNN(1).fit(scale(early[['Lag2']]), early.Up).predict(scale(late[['Lag2']])))"),
    "today": ("4.13j.accuracy", "response_leaked", "result = accuracy(KNN(5), six + ['Today'])"),
    "today_disguised": ("4.13j.accuracy", "response_leaked", "w['x'] = np.tanh(w.Today)\nresult = accuracy(LDA(), ['Lag2', 'x'], w[:985], w[985:])"),
    "best_on_training": ("4.13j.accuracy", "scored_on_training_rows", "result = accuracy(KNN(3), six, w, w)"),
    "mpg": ("4.14d.error", "response_leaked", "result = error(LDA(), usual + ['mpg'])"),
    "mpg_scaled": ("4.14g.error", "response_leaked", "result = array_error(GaussianNB(), scale(d.iloc[:, :6]), random_state=1)"),
    "label_in_knn": ("4.14h.errors", "response_leaked", "result = {k: error(KNN(k), usual + ['high']) for k in (1, 3, 5)}"),
    "fitted_to_all": ("4.14e.error", "test_rows_in_fit", "result = error(QDA(), train=d)"),
    "overlapping_samples": ("4.14d.error", "test_rows_in_fit", "result = error(LDA(), train=d.sample(250, random_state=1), test=d.sample(120, random_state=2))"),
    "training_error": ("4.14f.error", "scored_on_training_rows", "result = error(LogisticRegression(), test=first)"),
    "fitted_values": ("4.14f.error", "scored_on_training_rows", "result = ((smf.logit('high ~ weight', d).fit().fittedvalues > 0) != d.high).mean()"),
    "accuracy_as_error": ("4.14d.error", "accuracy_and_error_swapped", "result = 1 - error(LDA())"),
    "intercept_off": ("4.14f.error", "no_intercept", "result = error(LogisticRegression(fit_intercept=False))"),
    "two_scalers": ("4.16.knn.error", "test_scaled_separately", "X1, X2 = (StandardScaler().fit_transform(part[usual]) for part in (first, second))\nresult = 1 - KNN().fit(X1, first.high).score(X2, second.high)"),
    "crim": ("4.16.knn.error", "response_leaked", "result = error(KNN(), list(d.columns[:-1]))"),
    "log_crim": ("4.16.lda.error", "response_leaked", "result = array_error(LDA(), np.log(d[['crim', 'nox']]), random_state=1)"),
    "faulty_beside_an_untraced_fit": ("4.13e.table", "wrong_predictors", "result = [jittered(), table(LDA(), six)][1]"),
    "typed_from_a_faulty_fit": ("4.14d.error", "response_leaked", "error(LDA(), ['mpg'])\nresult = 0.0254"),
    "training_error_of_both": ("4.14d.error", "scored_on_training_rows", "result = [error(LDA(), test=rows) for rows in (first, second)][0]"),
    "up_first_with_no_fit": ("4.13e.table", "classes_swapped", "result = [[56, 5], [34, 9]]"),
}  # fmt: skip

# The same, for work that a person must grade.
REVIEW_CASES = {
    "misclassified_rows_dropped": ("4.14d.error", "method_unknown", "m = LDA().fit(first[usual], first.high)\nresult = error(LDA(), test=second[m.predict(second[usual]) == second.high])"),
    "class_dropped": ("4.14d.error", "method_unknown", "result = error(LDA(), test=second[second.high == 1])"),
    "dummy_of_mpg": ("4.14d.error", "method_unknown", "d['x'] = (d.mpg > 25) * 1\nresult = error(LDA(), ['weight', 'x'], d[::2], d[1::2])"),
    "lda_for_logistic": ("4.13d.table", "no_fit_produced", "result = table(LDA())"),
    "strong_penalty": ("4.13d.table", "other_penalty", "result = table(LogisticRegression(C=1e-5))"),
    "copied_table": ("4.13e.table", "no_fit_produced", "table(LDA(), six)\nresult = [[9, 34], [5, 56]]"),
    "made_up": ("4.14d.error", "no_fit_produced", "error(LDA())\nresult = 0.0312"),
    "another_model": ("4.14e.error", "method_unknown", "result = error(LDA())"),
    "crim_in_components": ("4.16.lda.error", "method_unknown", "from sklearn.decomposition import PCA\nresult = error(make_pipeline(PCA(3), LDA()), list(d.columns[:-1]))"),
    "up_comes_first": ("4.13e.table", "other_order", "result = table(LDA())[::-1, ::-1]"),
    "other_threshold": ("4.14f.error", "no_fit_produced", "fit = smf.logit('high ~ weight', first).fit()\nresult = round(((fit.predict(second) > 0.45) != second.high).mean(), 2)"),
    "coefficients_reversed": ("4.14d.error", "method_unknown", "fit = LDA().fit(first[usual], first.high)\nfit.coef_, fit.intercept_ = -fit.coef_, -fit.intercept_\nresult = 1 - fit.score(second[usual], second.high)"),
}  # fmt: skip


def create_script(id, code):
    return f"{IMPORTS}{SETUP[id[:4]]}{code}\nanswers = {{'{id}': result}}\n"
