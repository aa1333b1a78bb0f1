# Records the chapter's models. `frame` holds the function's variables on exit, after it has
# resolved any formula, subset or attached data.

record_glm <- function(frame, model) {
  is_logistic <- endsWith(model$family$family, "binomial") && model$family$link == "logit"
  # Weights can exclude rows, which the audit would not detect.
  if (!is_logistic || length(unique(model$prior.weights)) > 1 || !is.null(model$offset)) return()
  record_fit(model$coefficients, "logistic", frame$X, frame$fit$y > 0.5, has_intercept = FALSE)
  record_prediction(model$coefficients, frame$X, model$linear.predictors > 0, is_implicit = TRUE)
}

record_glm_fitted_values <- function(frame, value) {
  if (has_argument("newdata", frame)) return()
  model <- frame$object
  record_prediction(model$coefficients, stats::model.matrix(model), model$linear.predictors > 0)
}

# predict.glm passes new rows to predict.lm.
record_glm_predictions <- function(frame, value) {
  if (!inherits(frame$object, "glm") || frame$type == "terms") return()
  estimates <- frame$object$coefficients
  record_prediction(estimates, frame$X, frame$X %*% replace(estimates, is.na(estimates), 0) > 0)
}

get_discriminant_estimates <- function(model) c(model$prior, model$means, model$scaling)

record_discriminant <- function(frame, model) {
  is_standard <- all(model$prior == frame$proportions) && frame$method %in% c("moment", "mle")
  y <- get_class_indices(frame$g, names(model$prior))
  record_fit(get_discriminant_estimates(model), class(model), frame$x, y, is_standard = is_standard)
}

record_discriminant_predictions <- function(frame, value) {
  model <- frame$object
  X <- if (is.null(model$terms)) as.matrix(frame$newdata) else {
    terms <- stats::delete.response(model$terms)
    design <- stats::model.matrix(terms, frame$newdata, model$contrasts)
    design[, colnames(model$means), drop = FALSE]
  }
  predicted <- get_class_indices(value$class, names(model$prior))
  record_prediction(get_discriminant_estimates(model), X, predicted)
}

record_naive_bayes <- function(frame, model) {
  y <- get_class_indices(frame$y, model$levels)
  X <- data.matrix(frame$x)
  record_fit(unlist(model$tables), "naive_bayes", X, y, is_standard = all(model$isnumeric))
}

record_naive_bayes_predictions <- function(frame, value) {
  model <- frame$object
  predicted <- if (!is.matrix(value)) get_class_indices(value, model$levels)
    else if (ncol(value) == 2) value[, 2] > 0.5
    else max.col(value, "first") - 1
  record_prediction(unlist(model$tables), frame$newdata[, frame$attribs, drop = FALSE], predicted)
}

# One call both fits and predicts.
record_knn <- function(frame, value) {
  classes <- levels(factor(frame$cl))
  y <- get_class_indices(frame$cl, classes)
  record_fit(NULL, "knn", frame$train, y, neighbor_count = frame$k, is_standard = frame$l == 0)
  record_prediction(NULL, frame$test, get_class_indices(value, classes))
}

instrument("stats", "glm", record_glm)
instrument("stats", "predict.glm", record_glm_fitted_values)
instrument("stats", "predict.lm", record_glm_predictions)
instrument("MASS", "lda.default", record_discriminant)
instrument("MASS", "qda.default", record_discriminant)
instrument("MASS", "predict.lda", record_discriminant_predictions)
instrument("MASS", "predict.qda", record_discriminant_predictions)
instrument("e1071", "naiveBayes.default", record_naive_bayes)
instrument("e1071", "predict.naiveBayes", record_naive_bayes_predictions)
instrument("class", "knn", record_knn)
