# Records what each statement printed and made, for work that has no `answers`.

# Printing one of these only draws.
PLOT_CLASSES <- c("ggplot", "ggmatrix", "trellis", "recordedplot", "htmlwidget")
transcript <- list()
remaining_length <- settings$max_transcript_length

capture_output <- function(action) {
  buffer <- rawConnection(raw(), "w")
  depth <- sink.number()
  sink(buffer)
  on.exit({
    while (sink.number() > depth) sink()
    try(close(buffer), silent = TRUE)
  })
  action
  # The student may have closed it.
  bytes <- tryCatch(rawConnectionValue(buffer), error = function(error) raw())
  if (length(bytes) > settings$max_step_output_length) {
    # Cut at a newline, never inside a number.
    ends <- which(bytes[seq_len(settings$max_step_output_length)] == charToRaw("\n"))
    bytes <- bytes[seq_len(max(0, ends))]
  }
  to_utf8(rawToChar(bytes))
}

# From the global environment, where the student's print methods are. A value that cannot be
# displayed has still been computed.
display <- function(value) {
  if (inherits(value, PLOT_CLASSES)) return()
  try(eval(quote(base::print(x)), list(x = value), globalenv()), TRUE)
}

record_output <- function(step, dependencies, text) {
  if (remaining_length <= 0 || !grepl("\\S", text)) return()
  remaining_length <<- remaining_length - nchar(text) - length(dependencies) - 100
  transcript[[length(transcript) + 1]] <<- list(
    cell = step$cell, line = step$line, steps = I(dependencies), text = text
  )
}

recorded_values <- list()
recorded_functions <- list()  # by the id in `recorded_values`

# Stores the functions, plots and 0/1 vectors that a step made, as execution.py does.
record_values <- function(step, usage) {
  if (length(recorded_values) >= settings$max_recorded_values) return()
  add_value <- function(id, ...) {
    recorded_values[[length(recorded_values) + 1]] <<- list(id = id, steps = I(step$index), ...)
  }
  if (!is.null(drawing <- capture_changed_plot())) add_value("", drawing = drawing)
  for (name in unique(c(usage$bound, usage$mutated))) {
    value <- globalenv()[[name]]
    if (is.function(value)) {
      recorded_functions[[id <- paste0("#", length(recorded_values))]] <<- value
      add_value(id, name = to_short_text(name))
    }
    known <- lapply(recorded_values, `[[`, "json")
    for (json in setdiff(list_indicators(value), known)) add_value("", json = json)
  }
}

list_indicators <- function(value) {
  columns <- if (is.data.frame(value)) as.list(value) else if (is.atomic(value)) list(value)
  if (sum(lengths(columns)) > settings$max_recorded_cells) return(NULL)
  columns <- Filter(function(x) length(unique(x)) == 2, columns)
  codes <- lapply(columns, function(x) (match(x, c(0, 1, "FALSE", "TRUE")) - 1) %% 2)
  lapply(Filter(function(x) setequal(x, 0:1), codes), function(x) sprintf("[%s]", toString(x)))
}
