"""Applied work in R, valid and faulty. Each case is (id, findings, code that sets `result`)."""

SETUP = {
    "4.13": """
past <- Weekly$Year < 2009
early <- Weekly[past, ]; late <- Weekly[!past, ]
up <- function(p) ifelse(p > 0.5, "Up", "Down")
counts <- function(predicted) table(predicted, actual = late$Direction)
""",
    "4.14": """
cars <- transform(Auto, mpg01 = as.integer(mpg > median(mpg)))
set.seed(7); rows <- sample(392, 280)
train <- cars[rows, ]; test <- cars[-rows, ]
three <- c("weight", "horsepower", "year")
error <- function(predicted) mean(predicted != test$mpg01)
""",
    "4.16": """
towns <- ISLR2::Boston
towns$high <- factor(towns$crim > median(towns$crim))
held <- seq_len(506) %% 3 == 0
""",
}
VALID_CASES = {
    "subset": ("4.13d.table", [], 'fit <- glm(Direction ~ Lag2, binomial, Weekly, subset = Year < 2009)\nresult <- counts(up(predict(fit, late, type = "response")))'),
    "attached": ("4.13d.table", [], 'attach(Weekly)\nglm.fit = glm(Direction ~ Lag2, family = "binomial", subset = past)\nguess = rep("Down", 104)\nguess[predict(glm.fit, late) > 0] = "Up"\nresult = table(guess, Direction[!past])'),
    "truth_in_rows": ("4.13d.table", [], 'fit <- stats::glm(I(Direction == "Up") ~ Lag2, binomial(), early)\nresult <- addmargins(table(truth = late$Direction, prediction = up(plogis(predict(fit, late)))))'),
    "by_hand": ("4.13d.table", [], 'b <- coef(glm(Direction ~ Lag2, binomial, early))\nresult <- counts(up(plogis(b[1] + b[2] * late$Lag2)))'),
    "all_rows_predicted": ("4.13d.table", [], 'fit <- glm(Direction ~ Lag2, binomial, early)\nresult <- counts(up(predict(fit, Weekly, type = "response"))[!past])'),
    "explored_first": ("4.13d.table", [], 'fit <- glm(Direction ~ Lag2, binomial, Weekly)\ncounts(up(plogis(predict(fit, late))))\nfit <- update(fit, data = early)\nresult <- counts(up(plogis(predict(fit, late))))'),
    "fitted_values": ("4.13c.table", [], 'fit <- glm(Direction ~ . - Year - Today, binomial, Weekly)\nresult <- xtabs(~ pred + Direction, cbind(Weekly, pred = up(fitted(fit))))'),
    "lda_by_namespace": ("4.13e.table", [], "result <- counts(predict(MASS::lda(Direction ~ Lag2, early), late)$class)"),
    "qda_of_a_matrix": ("4.13f.table", [], "X <- as.matrix(Weekly['Lag2'])\nresult <- counts(predict(qda(X, Weekly$Direction, subset = past), X[!past, , drop = FALSE])$class)"),
    "unseeded_knn": ("4.13g.table", [], "result <- counts(class::knn(early['Lag2'], late['Lag2'], early$Direction))"),
    "naive_bayes": ("4.13h.table", [], "result <- counts(predict(naiveBayes(Direction ~ Lag2, Weekly, subset = past), late))"),
    "interaction": ("4.13j.accuracy", [], "result <- mean(predict(lda(Direction ~ Lag1 * Lag2 + I(Lag3^2), early), late)$class == late$Direction)"),
    "in_a_function": ("4.14e.error", [], "score <- function(how, d, keep) {\n  fit <- how(mpg01 ~ log(weight) + year, data = d, subset = keep)\n  error(predict(fit, test)$class)\n}\nresult <- score(qda, cars, rows)"),
    "factor_predictor": ("4.14f.error", [], "fit <- glm(factor(mpg01) ~ weight + factor(origin), binomial, train)\nresult <- round(error(predict(fit, test) > 0), 3)"),
    "posteriors": ("4.14g.error", [], "fit <- naiveBayes(train[three], train$mpg01)\nresult <- sprintf('%.1f%%', 100 * error(predict(fit, test, type = 'raw')[, 2] > 0.5))"),
    "scaled_sweep": ("4.14h.errors", [], "Z <- scale(cars[three])\nks <- c(1, 5, 9)\nresult <- data.frame(k = ks, error = sapply(ks, function(k) error(knn(Z[rows, ], Z[-rows, ], train$mpg01, k))))"),
    "named_sweep": ("4.14h.errors", ["unscaled_knn"], "result <- c()\nfor (k in c(2, 4, 8)) result[paste(k)] <- error(knn(train[three], test[three], train$mpg01, k = k))"),
    "boston_of_mass": ("4.16.lda.error", [], "old <- cbind(MASS::Boston, towns['high'])\nresult <- mean(predict(lda(high ~ . - crim, old[!held, ]), old[held, ])$class != old$high[held])"),
    "first_editions_file": ("4.16.lda.error", [], "data(Boston, package = 'ISLR2'); stopifnot(ncol(Boston) == 13, ncol(towns) == 14)\nold <- cbind(read.csv('~/Boston.csv'), towns['high'])\nresult <- mean(predict(lda(high ~ nox + black, old[!held, ]), old[held, ])$class != old$high[held])"),
    "all_but_crim": ("4.16.lda.error", [], "fit <- towns[!held, ] |> lda(high ~ . - crim, data = _)\nresult <- with(towns[held, ], mean(predict(fit, towns[held, ])$class != high))"),
}  # fmt: skip
FAULTY_CASES = {
    "all_years": ("4.13d.table", ["test_rows_in_fit"], 'fit <- glm(Direction ~ Lag2, binomial, Weekly)\nresult <- counts(up(predict(fit, late, type = "response")))'),
    "valid_fit_unused": ("4.13d.table", ["test_rows_in_fit"], "good <- glm(Direction ~ Lag2, binomial, early)\np <- predict(good, late)\nbad <- glm(Direction ~ Lag2, binomial, Weekly)\nresult <- counts(up(plogis(predict(bad, late))))"),
    "wrong_lag": ("4.13e.table", ["wrong_predictors"], "result <- counts(predict(lda(Direction ~ Lag1, early), late)$class)"),
    "wrong_years": ("4.13e.table", ["wrong_period"], "result <- counts(predict(lda(Direction ~ Lag2, Weekly, subset = Year < 2008), late)$class)"),
    "wrong_k": ("4.13g.table", ["wrong_k"], "result <- counts(knn(early['Lag2'], late['Lag2'], early$Direction, k = 3))"),
    "no_intercept": ("4.13d.table", ["no_intercept"], "result <- counts(up(plogis(predict(glm(Direction ~ Lag2 - 1, binomial, early), late))))"),
    "today": ("4.13j.accuracy", ["response_leaked"], "result <- mean(predict(naiveBayes(Direction ~ ., early), late) == late$Direction)"),
    "mpg": ("4.14d.error", ["response_leaked"], "result <- error(predict(lda(mpg01 ~ . - name, train), test)$class)"),
    "mpg_in_knn": ("4.14h.errors", ["response_leaked"], "result <- cbind(K = 1:3, error = sapply(1:3, function(k) error(knn(train[1:8], test[1:8], train$mpg01, k))))"),
    "data_for_newdata": ("4.14f.error", ["scored_on_training_rows"], "fit <- glm(mpg01 ~ weight + year, binomial, train)\nresult <- mean((predict(fit, data = test) > 0) != train$mpg01)"),
    "training_rows": ("4.14e.error", ["scored_on_training_rows"], "result <- mean(predict(qda(mpg01 ~ weight + year, train))$class != train$mpg01)"),
    "accuracy": ("4.14d.error", ["accuracy_and_error_swapped"], "result <- 1 - error(predict(lda(mpg01 ~ weight + year, train), test)$class)"),
    "scaled_apart": ("4.14h.errors", ["test_scaled_separately"], "result <- sapply(c('1' = 1, '3' = 3, '5' = 5), function(k) error(knn(scale(train[three]), scale(test[three]), train$mpg01, k)))"),
    "crim": ("4.16.logistic.error", ["response_leaked"], "fit <- glm(high ~ ., binomial, towns, subset = !held)\nresult <- mean((predict(fit, towns[held, ]) > 0) != towns$high[held])"),
}  # fmt: skip
UNRECORDED_CASES = {
    "family_forgotten": ("4.14f.error", "result <- error(predict(glm(mpg01 ~ weight, data = train), test) > 0.5)"),
    "weights": ("4.14f.error", "fit <- glm(mpg01 ~ weight, binomial, cars, weights = as.numeric(1:392 %in% rows))\nresult <- error(predict(fit, test) > 0)"),
}  # fmt: skip
# Two applied exercises as in a course's solutions, with the results that those print.
LAB_SHEET = """
library(ISLR2)
library(MASS)
library(class)
answers <- list()
direction <- function(chances) ifelse(chances > 0.5, "Up", "Down")

everything <- glm(Direction ~ Lag1 + Lag2 + Lag3 + Lag4 + Lag5 + Volume, binomial, Weekly)
p_values <- coef(summary(everything))[-1, 4]
answers[["4.13b"]] <- names(which(p_values < 0.05))
answers[["4.13c.table"]] <- table(pred = direction(fitted(everything)), actual = Weekly$Direction)

early <- Weekly$Year <= 2008
actual <- Weekly$Direction[!early]
one_lag <- glm(Direction ~ Lag2, family = "binomial", data = Weekly, subset = early)
pred <- direction(predict(one_lag, Weekly[!early, ], type = "response"))
answers[["4.13d.table"]] <- table(pred, actual)
answers[["4.13d.accuracy"]] <- mean(pred == actual)
set.seed(1)
nearest <- knn(Weekly$Lag2[early], as.matrix(Weekly$Lag2[!early]), Weekly$Direction[early], k = 1)
answers[["4.13g.table"]] <- table(nearest, actual)

cars <- Auto
cars$mpg01 <- as.numeric(cars$mpg > median(cars$mpg))
set.seed(1)
chosen <- 1:392 %in% sample(392, 196)
truth <- cars$mpg01[!chosen]
economy <- glm(mpg01 ~ cylinders + origin + displacement + weight, binomial, cars, subset = chosen)
answers[["4.14f.error"]] <- 100 * mean((predict(economy, cars[!chosen, ]) > 0) != truth)

set.seed(1)
X <- cars[c("cylinders", "origin", "displacement", "weight")]
percents <- c()
for (k in 1:10) {
  percents[k] <- 100 * mean(knn(X[chosen, ], X[!chosen, ], cars$mpg01[chosen], k) != truth)
}
answers[["4.14h.errors"]] <- cbind(K = 1:10, percents)
answers[["4.14h.k"]] <- which.min(percents)
"""


def create_script(id, code):
    packages = "library(MASS); library(class); library(e1071); library(ISLR2)"
    return f'{packages}{SETUP[id[:4]]}{code}\nanswers <- list("{id}" = result)\n'
