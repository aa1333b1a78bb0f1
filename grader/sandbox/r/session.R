# Stubs the functions that need a user, a display, a network or the student's computer.

# Those of Rscript, in the order that leaves the same search path.
DEFAULT_PACKAGES <- c("methods", "datasets", "utils", "grDevices", "graphics", "stats")

do_nothing <- function(...) invisible()

# No process can be started. Packages that run a command handle its failure.
fail_command <- function(command, intern = FALSE, ...) {
  if (intern) structure(character(), status = 127L) else invisible(127L)
}

end_step <- function(...) signalCondition(structure(list(), class = c("grader_quit", "condition")))

# Skips two checks that have no effect here, and take a sixth of a short script's time.
speed_up_package_loading <- function() {
  options(conflicts.policy = list(warn = FALSE))  # library()'s messages are discarded
  # Each S3 method is registered after this test, for which is() would unpack every S4 class.
  prepend_code("methods", "is", quote(
    if (!isS4(object) && !missing(class2) && identical(class2, "genericFunction")) return(FALSE)
  ))
}

prepare_session <- function() {
  replace_functions("base", "system", fail_command)
  replace_functions("base", c("q", "quit"), end_step)
  replace_functions("base", "setwd", function(dir) invisible(getwd()))
  replace_functions("base", "browser", do_nothing)
  replace_functions("base", "file.choose", function(...) {
    stop_unavailable("a person to choose a file")
  })
  call_before("parallel", "mclapply", function(frame) frame$mc.cores <- 1L)
  replace_functions("utils", "edit", function(name = NULL, ...) name)
  replace_functions("utils", replacement = do_nothing, c(
    "install.packages", "update.packages", "remove.packages", "chooseCRANmirror", "download.file",
    "View", "fix", "?", "help", "help.search", "help.start", "example", "vignette", "browseURL"
  ))
  replace_functions("grDevices", c("x11", "X11", "quartz"), open_device)
  assign("windows", open_device, .AutoloadEnv)
  options(device = open_device)
  redirect_readers()
  speed_up_package_loading()
  for (package in DEFAULT_PACKAGES) library(package, character.only = TRUE)
  # require() calls library(), and hides its error.
  call_after("base", "library", function(frame, value) {
    has_failed <- is.null(value) || isFALSE(value)
    if (has_failed) try(unavailable <<- union(unavailable, format_package(frame$package)), TRUE)
  })
}
