# Runs a student's steps in order, and traces each failure to its root cause.

failure_by_name <- list()  # names that a failed step would have set
current_step <- 0L

run_steps <- function(steps, request) {
  for (step in steps) {
    usage <- get_name_usage(step$code)
    dependencies <- record_provenance(step, usage)
    current_step <<- step$index
    if (!exists(".Random.seed", globalenv())) set.seed(request$seed)
    answers <- globalenv()$answers
    text <- capture_output(failure <- run_step(step, usage$read, request, execute(step, request)))
    if (request$transcribe) record_output(step, dependencies, text)
    if (request$transcribe && is.null(failure)) try(record_values(step, usage), TRUE)
    record_effects(usage, failure)
    preserve_removed_answers(answers)
  }
}

execute <- function(step, request) {
  if (!nzchar(step$id)) {
    result <- withVisible(evaluate(step$code))
    return(if (request$transcribe && result$visible) display(result$value))
  }
  # If `answers[[id]] <- f(x)` assigns NULL, the answer is what `f` drew, or else what it printed.
  previous_count <- plot_count
  text <- capture_output(value <- evaluate(step$code))
  if (!is.null(value)) return()
  output <- if (plot_count > previous_count) grDevices::recordPlot() else if (nzchar(text)) text
  eval(bquote(answers[[.(step$id)]] <- .(output)), globalenv())
}

# R's just-in-time compiler is off, and a loop would be ten times slower without compilation.
evaluate <- function(code) {
  if (any(c("for", "while", "repeat") %in% all.names(code))) {
    code <- compiler::compile(code, globalenv(), list(suppressAll = TRUE))
  }
  eval(code, globalenv())
}

# Reports `step` to the parent, evaluates `action`, and returns the root failure or NULL.
run_step <- function(step, inputs, request, action) {
  summary <- request$fatal_steps[[as.character(step$index)]]
  if (!is.null(summary)) return(create_failure("terminated", summary, step$location))
  send_message("Step", index = step$index, location = step$location, id = step$id)
  is_environmental <- FALSE
  error <- catch_error(withCallingHandlers(action, error = function(error) {
    is_environmental <<- is_environmental_error(error)
  }))
  if (is.null(error)) return(NULL)
  earlier <- failure_by_name[names(failure_by_name) %in% expand_globals(inputs)]
  is_secondary <- length(earlier) > 0 && !length(get_missing_packages(error))
  failure <- if (is_secondary) earlier[[1]] else classify_error(error, step$location)
  send_message(
    "Raised", failure = failure, is_secondary = is_secondary, is_environmental = is_environmental
  )
  failure
}

catch_error <- function(action) {
  last_warning <<- ""
  record_warning <- function(warning) last_warning <<- to_utf8(conditionMessage(warning))
  tryCatch(error = identity, grader_quit = function(condition) freeze_answers(), {
    withCallingHandlers(action, warning = record_warning)
    NULL
  })
}

# Stores `failure` for each name that the step would have bound or mutated.
record_effects <- function(usage, failure) {
  if (is.null(failure)) {
    failure_by_name <<- failure_by_name[!names(failure_by_name) %in% usage$bound]
    return()
  }
  affected <- setdiff(c(usage$bound, usage$mutated), c("answers", names(failure_by_name)))
  failure_by_name[affected] <<- list(failure)
}
