# The process that holds a student's R code. It serves the same requests as worker.py.

answer_values <- list()

serve_requests <- function() {
  prepare_session()
  send_message("Ready", pid = Sys.getpid())
  while (!is.null(request <- receive_message())) {
    set.seed(c(request$seed, 0)[1])  # unseeded randomness must not change a mark between runs
    if (request$type == "Load") load_submission(request) else {
      subject <- c(answer_values, recorded_functions)[[request$id]]
      send_message("Performed", outcomes = lapply(request$experiments, run_experiment, subject))
    }
  }
}

load_submission <- function(request) {
  for (name in names(request$files)) {
    dir.create(dirname(name), showWarnings = FALSE, recursive = TRUE)
    writeBin(request$files[[name]], name)
  }
  supply_datasets(request$datasets)
  steps <- parse_steps(request$cells)
  run_steps(steps, request)
  answer_values <<- collect_answers(request$variables)
  answers <- list()
  for (n in seq_along(answer_values)) {
    id <- to_short_text(names(answer_values)[n])
    fields <- list(id = id, steps = I(get_answer_steps(id, request$variables[[id]])))
    # Serializing a value can run the student's code, so each is a step.
    run_step(list(index = length(steps) + n - 1L, id = id), NULL, request, {
      answers <- c(answers, list(c(fields, serialize_answer(answer_values[[n]]))))
    })
  }
  has_list <- length(answer_values) > 0 || identical(globalenv()$answers, list())
  send_message(
    "Loaded",
    answers = answers, evidence = unname(evidence), has_dict = has_list, transcript = transcript,
    values = recorded_values
  )
}

# Calls `subject`, and returns what it prints, returns and draws.
run_experiment <- function(experiment, subject) {
  grDevices::graphics.off()
  open_device()
  if (isNamespaceLoaded("ggplot2")) ggplot2::set_last_plot(NULL)
  error <- catch_error({
    arguments <- lapply(experiment$arguments, unlist)
    printed <- capture_output(value <- do.call(subject, arguments, envir = globalenv()))
    drawing <- if (grDevices::dev.cur() > 1) capture_drawing(value)
    is_scalar <- (is.numeric(value) || is.character(value)) && length(value) == 1
    return(list(value = if (is_scalar) as.vector(value), printed = printed, drawing = drawing))
  })
  list(error = classify_error(if (is.null(error)) simpleError("it called quit()") else error))
}
