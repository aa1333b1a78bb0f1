"""The four labs, worked with the calls that the Python edition of the textbook teaches."""

import pytest

from grader.packs.pack import BUILT_IN

IMPORTS = """
import numpy as np, pandas as pd, statsmodels.api as sm
from matplotlib.pyplot import subplots
from ISLP import confusion_table, load_data
from ISLP.models import ModelSpec as MS, contrast, summarize
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
answers = {}
"""
SMARKET = """
days = load_data("Smarket")
answers["lab.smarket.correlation"] = days.corr(numeric_only=True).loc["Year", "Volume"]
days.plot(y="Volume");
X = MS(days.columns.drop(["Year", "Today", "Direction"])).fit_transform(days)
up, old = days.Direction == "Up", days.Year < 2005
fit = sm.GLM(up, X, family=sm.families.Binomial()).fit()
answers["lab.smarket.full.p"] = summarize(fit)["P>|z|"].min()
answers["lab.smarket.full.lag1"], answers["lab.smarket.full.se"] = fit.params.Lag1, fit.bse.Lag1
predicted = np.array(["Down"] * len(days))
predicted[fit.predict() > 0.5] = "Up"
answers["lab.smarket.full.table"] = confusion_table(predicted, days.Direction)
answers["lab.smarket.full.accuracy"] = np.mean(predicted == days.Direction)

seen, truth = days.Direction.loc[old], days.Direction.loc[~old]
fit = sm.GLM(up.loc[old], X.loc[old], family=sm.families.Binomial()).fit()
predicted = np.array(["Down"] * len(truth))
predicted[fit.predict(exog=X.loc[~old]) > 0.5] = "Up"
answers["lab.smarket.six.table"] = confusion_table(predicted, truth)
answers["lab.smarket.six.error"] = np.mean(predicted != truth)
answers["lab.smarket.six.why"] = "A"

spec = MS(["Lag1", "Lag2"]).fit(days)
X = spec.transform(days)
fit = sm.GLM(up.loc[old], X.loc[old], family=sm.families.Binomial()).fit()
predicted = np.where(fit.predict(exog=X.loc[~old]) > 0.5, "Up", "Down")
answers["lab.smarket.logistic.table"] = confusion_table(predicted, truth)
answers["lab.smarket.logistic.accuracy"] = (35 + 106) / 252
answers["lab.smarket.logistic.posterior"] = fit.predict(exog=X.loc[~old]).iloc[0]
chances = fit.predict(spec.transform(pd.DataFrame({"Lag1": [1.2, 1.5], "Lag2": [1.1, -0.8]})))
answers["lab.smarket.logistic.first"], answers["lab.smarket.logistic.second"] = chances

before, after = [part.drop(columns=["intercept"]) for part in (X.loc[old], X.loc[~old])]
models = {
    "lda": LinearDiscriminantAnalysis(store_covariance=True),
    "qda": QuadraticDiscriminantAnalysis(store_covariance=True),
    "naive_bayes": GaussianNB(),
    "k1": KNeighborsClassifier(n_neighbors=1),
    "k3": KNeighborsClassifier(n_neighbors=3),
}
for name, model in models.items():
    predicted = model.fit(before, seen).predict(after)
    answers[f"lab.smarket.{name}.table"] = confusion_table(predicted, truth)
    answers[f"lab.smarket.{name}.accuracy"] = np.mean(predicted == truth)
for name in "lda", "qda", "naive_bayes":
    answers[f"lab.smarket.{name}.posterior"] = models[name].predict_proba(after)[0, 1]
answers["lab.smarket.lda.prior"] = models["lda"].priors_[1]
answers["lab.smarket.lda.mean"] = models["lda"].means_[0, 0]
answers["lab.smarket.lda.lag1"], answers["lab.smarket.lda.lag2"] = models["lda"].scalings_
answers["lab.smarket.qda.variance"] = models["qda"].covariance_[0][0, 0]
"""
CARAVAN = """
people = load_data("Caravan")
answers["lab.caravan.share"] = people.Purchase.value_counts()["Yes"] / len(people)
raw = people.drop(columns=["Purchase"])
answers["lab.caravan.binary"] = (raw.nunique() == 2).sum()
scaled = StandardScaler().fit(raw).transform(raw)
X1, X2, y1, y2 = train_test_split(scaled, people.Purchase, test_size=1000, random_state=0)

for k in 1, 3, 5:
    counts = confusion_table(KNeighborsClassifier(n_neighbors=k).fit(X1, y1).predict(X2), y2)
    answers[f"lab.caravan.k{k}.table"] = counts
    answers[f"lab.caravan.k{k}.precision"] = counts.loc["Yes", "Yes"] / counts.loc["Yes"].sum()

buys = LogisticRegression(C=1e10, solver="liblinear").fit(X1, y1).predict_proba(X2)[:, 1]
answers["lab.caravan.logistic.table"] = confusion_table(np.where(buys > 0.5, "Yes", "No"), y2)
answers["lab.caravan.lowered.table"] = confusion_table(np.where(buys > 0.25, "Yes", "No"), y2)
answers["lab.caravan.lowered.precision"] = (y2[buys > 0.25] == "Yes").mean()
answers["lab.caravan.better"] = "logistic regression"
"""
DEFAULT = """
cards = load_data("Default")
def logit(*terms):
    return sm.Logit(cards.default == "Yes", MS(terms).fit_transform(cards)).fit()

fit = logit("balance")
answers["lab.default.balance.intercept"], answers["lab.default.balance.slope"] = fit.params
answers["lab.default.balance.p1000"] = fit.predict([1, 1000])
answers["lab.default.balance.p2000"] = fit.predict([1, 2000])
answers["lab.default.student"] = logit("student").params["student[Yes]"]
fit = logit("balance", "income", "student")
slopes, answers["lab.default.multiple.se"] = fit.params, fit.bse["student[Yes]"]
answers["lab.default.multiple.income"] = slopes["income"]
answers["lab.default.multiple.student"] = slopes["student[Yes]"]
answers["lab.default.multiple.why"] = "B"

X = MS(["balance", "student"], intercept=False).fit_transform(cards)
risk = LinearDiscriminantAnalysis().fit(X, cards.default).predict_proba(X)[:, 1]
def cut(risk, at):
    return confusion_table(np.where(risk > at, "Yes", "No"), cards.default)
answers["lab.default.lda.table"] = cut(risk, 0.5)
answers["lab.default.lda.error"] = np.mean((risk > 0.5) != (cards.default == "Yes"))
answers["lab.default.lda.lowered.table"] = cut(risk, 0.2)
answers["lab.default.lda.lowered.sensitivity"] = np.mean(risk[cards.default == "Yes"] > 0.2)
answers["lab.default.lda.auc"] = roc_auc_score(cards.default, risk)

X["income"] = cards.income
risk = GaussianNB().fit(X, cards.default).predict_proba(X)[:, 1]
answers["lab.default.naive_bayes.table"] = cut(risk, 0.5)
answers["lab.default.naive_bayes.lowered.table"] = cut(risk, 0.2)
"""
BIKESHARE = """
hires = load_data("Bikeshare")
rest = ["workingday", "temp", "weathersit"]
linear = sm.OLS(hires["bikers"], MS(["mnth", "hr", *rest]).fit_transform(hires)).fit()
summed = MS([contrast("mnth", "sum"), contrast("hr", "sum"), *rest]).fit_transform(hires)
assert np.allclose(sm.OLS(hires["bikers"], summed).fit().fittedvalues, linear.fittedvalues)
poisson = sm.GLM(hires["bikers"], summed, family=sm.families.Poisson()).fit()

for name, fit in ("linear", linear), ("poisson", poisson):
    estimates = summarize(fit)["coef"]
    for term in "intercept", "workingday", "temp":
        answers[f"lab.bikeshare.{name}.{term}"] = estimates[term]
    weather = {"cloudy": "cloudy/misty", "rain": "light rain/snow", "storm": "heavy rain/snow"}
    for term, level in weather.items():
        answers[f"lab.bikeshare.{name}.{term}"] = estimates[f"weathersit[{level}]"]
answers["lab.bikeshare.linear.r2"] = linear.rsquared
answers["lab.bikeshare.linear.negative"] = (linear.fittedvalues < 0).sum()
answers["lab.bikeshare.poisson.factor"] = np.exp(estimates["weathersit[light rain/snow]"])
answers["lab.bikeshare.poisson.deviance"] = poisson.deviance
answers["lab.bikeshare.why"] = "B"

by_month = estimates[estimates.index.str.contains("mnth")]
assert [*by_month.index] == [f"mnth[{m}]" for m in hires["mnth"].dtype.categories[:-1]]
by_hour = estimates.reindex([f"hr[{hour}]" for hour in range(23)])
assert by_hour.notna().all()
subplots(figsize=(4, 4))[1].plot(range(24), [*by_hour, -by_hour.sum()], marker="o");
"""
LABS = {"smarket": SMARKET, "caravan": CARAVAN, "default": DEFAULT, "bikeshare": BIKESHARE}


def get_lab_cells(*labs):
    return [IMPORTS, *(cell for lab in labs for cell in LABS[lab].split("\n\n"))]


def skip_without_caravan(cases):
    """Return `cases` as parameters. One that starts with "caravan" is skipped without that data."""
    is_missing = all(file.stem != "Caravan" for file in BUILT_IN.data_files)
    skip = pytest.mark.skipif(is_missing, reason="Caravan.csv has not been supplied")
    rows = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [pytest.param(*row, marks=[skip] if "caravan" in row[0] else []) for row in rows]
