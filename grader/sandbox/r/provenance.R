# Tracks the steps that each variable may depend on, so that an answer can be tied to its fits.
# The analysis over-approximates. It uses only names, and does not inspect values.

# A value that is built with only these is a literal, and is not computed.
LITERAL_CONSTRUCTORS <- c(
  "<-", "=", "c", "list", "matrix", "[[", "[", "$", "(", "+", "-", "*", "/", "^"
)
steps_by_name <- list()
steps_by_answer <- list()
globals_by_function <- list()  # the names that a call would read

# Returns the indices of the steps that `step` may depend on.
record_provenance <- function(step, usage) {
  read <- setdiff(usage$read, if (nzchar(step$id)) "answers")
  called <- setdiff(read, c(all.vars(step$code), LITERAL_CONSTRUCTORS))
  steps <- c(step$index, if (length(called)) settings$computed)
  steps <- sort(unique(c(steps, unlist(steps_by_name[expand_globals(read)], use.names = FALSE))))
  for (name in usage$bound) {
    steps_by_name[[name]] <<- steps
    globals_by_function[[name]] <<- if ("function" %in% read) read
  }
  for (name in usage$mutated) steps_by_name[[name]] <<- union(steps_by_name[[name]], steps)
  if (nzchar(step$id)) steps_by_answer[[step$id]] <<- steps
  steps
}

expand_globals <- function(names) {
  expanded <- union(names, unlist(globals_by_function[names]))
  if (length(expanded) > length(names)) expand_globals(expanded) else names
}

get_answer_steps <- function(id, variable) {
  steps <- steps_by_answer[[id]]
  as.integer(if (is.null(steps)) steps_by_name[[c(variable, "answers")[1]]] else steps)
}
