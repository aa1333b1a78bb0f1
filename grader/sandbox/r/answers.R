# Collects the `answers` list, and serializes its values.

removed_answers <- list()
answers_at_quit <- list()

merge_answers <- function(...) {
  entries <- do.call(c, lapply(list(...), to_entries))
  entries[!duplicated(names(entries), fromLast = TRUE)]
}

to_entries <- function(answers) {
  if (is.function(answers) || is.null(names(answers))) return(list())
  as.list(answers)[nzchar(names(answers))]
}

# rm(list = ls()) between two exercises must neither lose answers nor prevent new ones.
preserve_removed_answers <- function(answers) {
  if (is.null(answers) || !is.null(globalenv()$answers)) return()
  removed_answers <<- merge_answers(removed_answers, answers)
  assign("answers", list(), .AutoloadEnv)
}

# Steps after quit() may add answers, but R would never have changed one.
freeze_answers <- function() {
  answers_at_quit <<- merge_answers(globalenv()$answers, answers_at_quit)
  NULL
}

# `variables` binds ids to names. A variable that a failure left unbound gives that failure.
collect_answers <- function(variables) {
  bound <- lapply(variables, function(name) {
    value <- globalenv()[[name]]
    failure <- failure_by_name[[name]]
    if (is.null(value) && !is.null(failure)) structure(failure, class = "grader_failure") else value
  })
  bound <- Filter(Negate(is.null), bound)
  merge_answers(bound, removed_answers, globalenv()$answers, answers_at_quit)
}

serialize_answer <- function(value) {
  if (inherits(value, "grader_failure")) return(list(failure = unclass(value)))
  if (inherits(value, "condition")) {
    return(list(failure = create_failure("exception", conditionMessage(value))))
  }
  if (is.function(value)) return(list(name = find_function_name(value)))
  if (inherits(value, c("recordedplot", "ggplot"))) {
    return(list(drawing = to_drawing(value, render_png = TRUE)))
  }
  json <- to_json(value)
  if (nchar(json) > settings$max_json_length) stop("this answer is too large")
  list(json = json)
}

find_function_name <- function(f) {
  is_match <- function(name) identical(globalenv()[[name]], f)
  candidates <- setdiff(ls(globalenv()), names(failure_by_name))
  to_short_text(c(Filter(is_match, candidates), "function")[1])
}

to_json <- function(x) {
  if (inherits(x, "confusionMatrix")) x <- x$table
  if (is.factor(x)) x <- as.character(x)
  if (is.null(x)) return("null")
  if (length(dim(x)) > 1 && prod(dim(x)) == 1) return(to_json(x[[1]]))
  # A table's labels identify its axes, so it is sent as its printed text.
  if (length(dim(x)) > 1 && !is.null(dimnames(x)) || inherits(x, "ftable")) {
    return(format_json_string(format_table(x)))
  }
  if (is.matrix(x)) x <- lapply(seq_len(nrow(x)), function(row) as.list(x[row, ]))
  if (is.atomic(x) && length(x) == 1) return(format_json_scalar(x[[1]]))
  if (!is.atomic(x) && (!is.list(x) || is.object(x))) {
    stop_unsupported(sprintf("the answer is of class %s, which is not read from R", class(x)[1]))
  }
  items <- vapply(as.list(x), to_json, "")
  if (is.null(names(x))) return(sprintf("[%s]", toString(items)))
  keys <- vapply(names(x), format_json_string, "")
  sprintf("{%s}", toString(paste0(keys, ": ", items)))
}

format_table <- function(x) {
  previous <- options(width = 1000, digits = 10, OutDec = ".")
  on.exit(options(previous))
  capture_output(print(if (is.data.frame(x)) as.data.frame(x) else x))
}

format_json_scalar <- function(x) {
  if (is.logical(x) && !is.na(x)) return(tolower(x))
  if (!is.numeric(x) || !is.finite(x)) return(format_json_string(paste(x)))
  # The fewest digits that round-trip, since precision is judged by the digits.
  candidates <- sprintf("%.*g", 15:17, as.double(x))
  candidates[match(x, as.numeric(candidates), nomatch = 3)]
}

format_json_string <- function(text) {
  codes <- utf8ToInt(to_utf8(text))
  characters <- intToUtf8(codes, multiple = TRUE)
  needs_escape <- codes < 32 | characters %in% c("\"", "\\")
  characters[needs_escape] <- sprintf("\\u%04x", codes[needs_escape])
  paste(c("\"", characters, "\""), collapse = "")
}
