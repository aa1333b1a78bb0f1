# Records the fits and predictions of a student's code, as recorder.py does for Python.
# Each record lists the fields of its struct in messages.py, in order.

evidence <- list(matrices = list(), fits = list(), predictions = list(), is_complete = TRUE)
remaining_evidence_bytes <- settings$max_evidence_bytes
matrix_indices <- new.env()  # by checksum
fit_indices <- new.env()

# For packs: calls callback(frame, value) when the function returns. Its errors are ignored.
instrument <- function(package, name, callback) {
  force(callback)
  call_after(package, name, function(frame, value) {
    if (is.null(value) || !evidence$is_complete) return()
    tryCatch(suppressWarnings(callback(frame, value)), error = do_nothing)
  })
}

compute_checksum <- function(numbers) {
  numbers <- as.double(numbers)
  sprintf("%d %a", length(numbers), sum(numbers * sqrt(seq_along(numbers)), na.rm = TRUE))
}

# Returns the record's index, counted from 0.
add_record <- function(table, record) {
  evidence[[table]][[length(evidence[[table]]) + 1]] <<- record
  length(evidence[[table]]) - 1L
}

store_matrix <- function(X) {
  floats <- writeBin(as.double(t(X)), raw())
  record <- list(ncol(X), floats)
  index <- matrix_indices[[compute_checksum(X)]]
  is_new <- is.null(index) || !identical(evidence$matrices[[index + 1]], record)
  remaining_evidence_bytes <<- remaining_evidence_bytes - length(floats) * is_new - nrow(X)
  record_count <- length(evidence$fits) + length(evidence$predictions)
  if (remaining_evidence_bytes < 0 || record_count >= settings$max_records) {
    evidence$is_complete <<- FALSE
    stop("the evidence exceeds its size limit")
  }
  if (is_new) index <- add_record("matrices", record)
  matrix_indices[[compute_checksum(X)]] <- index
  index
}

# Returns the index of each label in `classes`, counted from 0.
get_class_indices <- function(labels, classes) {
  stopifnot(length(classes) >= 2, length(classes) <= settings$max_classes)
  match(as.character(labels), classes) - 1L
}

encode_classes <- function(indices) as.raw(replace(as.integer(indices), is.na(indices), 0L))

# A model is identified by its `estimates`, so that the student's objects are not modified.
record_fit <- function(estimates, kind, X, class_indices,
                       has_intercept = TRUE, neighbor_count = 0, is_standard = TRUE) {
  y <- encode_classes(class_indices)
  k <- as.integer(neighbor_count)
  is_penalized <- FALSE
  index <- store_matrix(X)
  record <- list(kind, index, y, current_step, has_intercept, k, is_penalized, is_standard)
  fit_indices[[compute_checksum(estimates)]] <- add_record("fits", record)
}

record_prediction <- function(estimates, X, class_indices, is_implicit = FALSE) {
  fit_index <- get(compute_checksum(estimates), fit_indices, inherits = FALSE)
  predicted <- encode_classes(class_indices)
  record <- list(fit_index, store_matrix(X), predicted, current_step, is_implicit)
  add_record("predictions", record)
}
