# Run alone, by the user's Rscript, with the names of some environment variables as arguments.
# The form feed separates this output from any that a start-up file has printed.
cat("\f")
writeLines(c(
  as.character(getRversion()), commandArgs()[1], Sys.getenv(commandArgs(TRUE)), .libPaths()
))
