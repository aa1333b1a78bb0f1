# Splits cells into steps, so that a failure affects only its dependents.

ASSIGNMENTS <- c("<-", "=", "<<-", "%<>%")

is_call_to <- function(code, names) {
  is.call(code) && is.name(code[[1]]) && as.character(code[[1]]) %in% names
}

parse_steps <- function(cells) {
  steps <- list()
  for (cell in seq_along(cells)) {
    lines <- strsplit(cells[[cell]][[2]], "\r\n|\r|\n")[[1]]
    statements <- lapply(parse_statements(lines), split_answers, lines)
    for (step in unlist(statements, recursive = FALSE)) {
      step$location <- list(file = to_short_text(cells[[cell]][[1]]), line = step$line)
      step[c("index", "cell", "id")] <- list(length(steps), cell - 1L, get_answer_id(step$code))
      steps[[length(steps) + 1]] <- step
    }
  }
  steps
}

# Returns the statements of lines[from:to], or the parser's error.
parse_lines <- function(lines, from, to) {
  code <- tryCatch(parse(text = lines[from:to], keep.source = TRUE), error = identity)
  if (inherits(code, "error")) return(code)
  starts <- vapply(attr(code, "srcref"), function(srcref) srcref[[7]], 0L) + from - 1L
  # Parsed again, as Rscript does, so that braces and functions carry no source.
  code <- parse(text = lines[from:to], keep.source = FALSE)
  Map(function(code, line) list(code = code, line = line), code, starts)
}

# As at the console, text that is not R fails alone: up to the next line that is not indented.
parse_statements <- function(lines) {
  results <- if (length(lines)) parse_lines(lines, 1L, length(lines))
  if (!inherits(results, "error")) return(results)
  results <- list()
  from <- 1L
  while (from <= length(lines)) {
    for (to in from:length(lines)) {
      if (!is_unfinished(parsed <- parse_lines(lines, from, to))) break
    }
    if (inherits(parsed, "error")) {
      to <- from
      while (grepl("^[ \t)}]", lines[to + 1])) to <- to + 1L
      parsed <- list(create_failing_statement(parsed, lines[from], from))
    }
    results <- c(results, parsed)
    from <- to + 1L
  }
  results
}

is_unfinished <- function(result) {
  inherits(result, "error") && grepl("end of input|INCOMPLETE_STRING", conditionMessage(result))
}

# A step that raises the error, in srcref of the assignment that the text seems to be.
create_failing_statement <- function(error, text, line) {
  reason <- sub("\n.*", "", sub("^<text>:[0-9:]* ", "", conditionMessage(error)))
  code <- bquote(.(stop)(.(paste("this is not valid R:", reason))))
  target <- tryCatch(str2lang(sub("(<-|=).*", "", text)), error = function(error) NULL)
  if (grepl("<-|=", text) && is.language(target)) code <- call("<-", target, code)
  list(code = code, line = line)
}

# `answers <- list(a = x, b = y)` becomes `answers <- list()`, `answers[["a"]] <- x`, and so on.
split_answers <- function(statement, lines) {
  code <- statement$code
  sets_answers <- is_call_to(code, ASSIGNMENTS) && identical(code[[2]], quote(answers))
  if (!sets_answers || !is_call_to(code[[3]], c("list", "c"))) return(list(statement))
  entries <- as.list(code[[3]])[-1]
  ids <- names(entries)
  if (is.null(ids) || "answers" %in% all.names(code[[3]])) return(list(statement))
  following <- lines[statement$line:length(lines)]
  assignments <- lapply(which(nzchar(ids)), function(n) {
    has_id <- grepl(sprintf("\\Q%s\\E.? *=", ids[n]), following, perl = TRUE)
    line <- statement$line - 1L + match(TRUE, has_id, nomatch = 1L)
    list(code = call("<-", bquote(answers[[.(ids[n])]]), entries[[n]]), line = line)
  })
  c(list(list(code = quote(answers <- list()), line = statement$line)), assignments)
}

get_answer_id <- function(code) {
  if (!is_call_to(code, ASSIGNMENTS) || !is_call_to(target <- code[[2]], c("[[", "[", "$"))) {
    return("")
  }
  if (length(target) != 3 || !identical(target[[2]], quote(answers))) return("")
  is_literal <- is.character(target[[3]]) || is_call_to(target, "$")
  if (is_literal) to_short_text(as.character(target[[3]])) else ""
}

# Returns what a statement assigns to, outside function definitions: `x`, `x$y`, `names(x)`.
list_targets <- function(code) {
  if (is_call_to(code, "function") || !any(c(ASSIGNMENTS, "for") %in% all.names(code))) {
    return(list())
  }
  direct <- if (is_call_to(code, c(ASSIGNMENTS, "for"))) list(code[[2]])
  c(direct, unlist(lapply(Filter(is.call, as.list(code)), list_targets)))
}

get_root_name <- function(target) {
  is_nested <- is.call(target) && length(target) > 1
  if (is_nested) get_root_name(target[[2]]) else as.character(target)[1]
}

# Returns the names that a statement reads, binds and mutates.
get_name_usage <- function(code) {
  assigned <- list_targets(code)
  variables <- vapply(assigned, get_root_name, "")
  is_partial <- vapply(assigned, is.call, NA)
  read <- all.names(code)
  for (name in variables[!is_partial]) read[match(name, read)] <- NA  # a target is not read
  if (is_call_to(code, ASSIGNMENTS) && is_call_to(code[[3]], "function")) {
    read[read %in% names(code[[3]][[2]])] <- NA  # nor are a function's direct arguments
  }
  read <- unique(read[!is.na(read)])
  list(read = read, bound = variables[!is_partial], mutated = variables[is_partial])
}
