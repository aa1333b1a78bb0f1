# The harness has a separate environment, so the student's code cannot mask or remove its names.
local(envir = new.env(parent = baseenv()), {
  pairs <- do.call(rbind, strsplit(commandArgs(TRUE), "="))
  settings <- as.list(structure(as.integer(pairs[, 2]), names = pairs[, 1]))
  # The first file is this one. The packs' files are last.
  for (path in dir(".grader", full.names = TRUE)[-1]) eval(parse(path, keep.source = FALSE))
  unlink(".grader", recursive = TRUE)
  serve_requests()
})
