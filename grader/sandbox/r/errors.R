# Classifies an error as a `messages.Failure`, as classification.py does for Python.

MAX_MESSAGE_LENGTH <- 130
PACKAGE_LOADERS <- c("pacman", "librarian")  # without one, other packages have not been attached
# Once a package has failed to attach, any error may be due to its absence: a name that it would
# have masked fails in some other way than "not found". The same applies to data.
unavailable <- character()
last_warning <- ""  # R names a file that it cannot open in a warning, and not in the error

stop_unavailable <- function(description) {
  unavailable <<- union(unavailable, description)
  stop("something that it needs is not here")
}

# Raises an error for a valid answer that the harness cannot convert.
stop_unsupported <- function(message) stop(errorCondition(message, class = "grader_unsupported"))

format_package <- function(name) sprintf("the R package '%s'", name)

# The packages that R, or else rlang, reports as not installed.
get_missing_packages <- function(error) format_package(unlist(unclass(error)[c("package", "pkg")]))

find_missing_file <- function(messages) {
  text <- paste(messages, collapse = " ")
  regmatches(text, regexec("cannot open file '([^']+)'", text))[[1]][-1]
}

create_failure <- function(cause, summary, location = NULL, ...) {
  list(cause = cause, summary = to_short_text(summary), location = location, ...)
}

classify_error <- function(error, location = NULL) {
  message <- gsub("\\s+", " ", to_utf8(paste(conditionMessage(error), collapse = " ")))
  message <- gsub(tempdir(), "...", gsub("[\u2018\u2019]", "'", message), fixed = TRUE)
  message <- substr(message, 1, MAX_MESSAGE_LENGTH)
  packages <- get_missing_packages(error)
  unavailable <<- union(unavailable, intersect(packages, format_package(PACKAGE_LOADERS)))
  suspects <- if (length(packages)) packages else utils::head(unavailable, 3)
  dependency <- if (grepl("was removed", message)) "that version of the library"
    else if (length(suspects)) "that"
    else if (grepl("Required packages are missing", message)) "a package that caret needs"
    else if (inherits(error, "grader_unsupported")) "a way to read that"
    else ""
  create_failure(
    if (nzchar(dependency)) "missing_dependency" else "exception",
    paste("raised an error:", message),
    location,
    dependency = dependency,
    missing_files = as.list(to_short_text(find_missing_file(c(message, last_warning)))),
    unavailable = to_short_text(paste(suspects, collapse = " or "))
  )
}

# Whether `error` may be due to a package's version or a missing file. Call it from a handler.
is_environmental_error <- function(error) {
  message <- paste(conditionMessage(error), collapse = " ")
  if (grepl("not found|could not find function|undefined columns", message)) return(FALSE)
  environments <- lapply(seq_len(sys.nframe()), function(n) environment(sys.function(n)))
  packages <- vapply(Filter(isNamespace, environments), getNamespaceName, "")
  grepl("cannot open|defunct|not an exported", message) || any(packages != "base")
}
