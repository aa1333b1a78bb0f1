"""Notebook builders, and sample solutions to the Weekly exercise that follow no template."""

import json


def create_text_cell(source):
    return {"cell_type": "markdown", "source": source}


def create_code_cell(source, *output_texts):
    outputs = [{"output_type": "stream", "name": "stdout", "text": text} for text in output_texts]
    return {"cell_type": "code", "source": source, "outputs": outputs}


def create_notebook(*cells, language="python"):
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}})


def add_headings(id, prose):
    """Prefix `prose` with the exercise and part headings of field `id`."""
    part = id.split(".")[1]
    number, letter = part.rstrip("abcdefghij"), part.lstrip("0123456789")
    return f"## Question {number}\n\n" + f"### ({letter})\n\n" * bool(letter) + prose


def summarize_answers(result):
    """Map the id of each non-blank answer to its status and `read_as` text."""
    return {a.id: f"{a.status} {a.read_as}".strip() for a in result.answers if a.status != "blank"}


LOAD = """\
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier
weeks = pd.read_csv("data/Weekly.csv")
early, late = weeks[weeks.Year < 2009], weeks[weeks.Year > 2008]
"""
LDA = """\
guess = LinearDiscriminantAnalysis().fit(early[["Lag2"]], early.Direction).predict(late[["Lag2"]])
print(confusion_matrix(late.Direction, guess))
(guess == late.Direction).mean()
"""
LDA_OUTPUT = ("[[ 9 34]\n [ 5 56]]\n", "0.625\n")

R_SCRIPT = """\
library(ISLR2); library(MASS); library(class)
all_weeks <- glm(Direction ~ . - Year - Today, data = Weekly, family = binomial)
summary(all_weeks)
# Lag2 is the one significant predictor.
called <- ifelse(predict(all_weeks, type = "response") > 0.5, "Up", "Down")
table(called, truth = Weekly$Direction)

early <- Weekly$Year < 2009
late <- Weekly[!early, ]
one_lag <- glm(Direction ~ Lag2, data = Weekly, family = binomial, subset = early)
called <- ifelse(predict(one_lag, late, type = "response") > 0.5, "Up", "Down")
table(called, truth = late$Direction)
mean(called != late$Direction)

set.seed(4)
called <- knn(Weekly[early, "Lag2", drop = FALSE], late["Lag2"], Weekly$Direction[early], k = 1)
table(called, truth = late$Direction)

cars <- transform(Auto, mpg01 = as.numeric(mpg > median(mpg)))
set.seed(1)
half <- sample(392, 196)
thrifty <- glm(mpg01 ~ weight + origin, data = cars, family = binomial, subset = half)
called <- as.numeric(predict(thrifty, cars[-half, ], type = "response") > 0.5)
100 * mean(called != cars$mpg01[-half])

X <- cars[c("weight", "displacement")]
missed <- function(k) mean(knn(X[half, ], X[-half, ], cars$mpg01[half], k) != cars$mpg01[-half])
cbind(K = c(1, 5, 9), error = sapply(c(1, 5, 9), missed))
"""
