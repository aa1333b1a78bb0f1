# Supplies the packs' data sets to code that reads them from a package, an absent path or a URL.

working_directory <- getwd()
dataset_directory <- file.path(tempdir(), "datasets")  # also a library of substitute packages
dataset_files <- character()  # the paths of the supplied CSV files, by data set
optional_datasets <- character()
dataset_callbacks <- list()

# For packs: using one of these when it is absent is a missing dependency.
add_optional_datasets <- function(names) optional_datasets <<- union(optional_datasets, names)

# For packs: calls callback(names) with all the data sets, before the student's code runs.
on_datasets_supplied <- function(callback) dataset_callbacks <<- c(dataset_callbacks, callback)

supply_datasets <- function(datasets) {
  dir.create(dataset_directory)
  for (name in names(datasets)) {
    dataset_files[name] <<- file.path(dataset_directory, paste0(name, ".csv"))
    writeBin(datasets[[name]], dataset_files[name])
  }
  for (callback in dataset_callbacks) callback(union(names(datasets), optional_datasets))
  .libPaths(c(.libPaths(), dataset_directory))  # last, so that an installed package is preferred
}

get_dataset_file <- function(name) {
  if (!name %in% names(dataset_files)) stop_unavailable(paste("the data set", name))
  dataset_files[[name]]
}

bind_lazily <- function(names, target, load_frame) {
  lapply(names, function(name) delayedAssign(name, load_frame(name), assign.env = target))
}

# Writes the minimum that library(), data() and `::` accept as an installed package.
write_data_package <- function(package, datasets, load_frame) {
  get_path <- function(...) file.path(dataset_directory, package, ...)
  for (directory in c("Meta", "data")) dir.create(get_path(directory), recursive = TRUE)
  description <- c(Package = package, Version = "1.0")
  write.dcf(t(description), get_path("DESCRIPTION"))
  file.create(get_path("NAMESPACE"))
  metadata <- list(DESCRIPTION = description, Built = list(R = getRversion(), Platform = ""))
  saveRDS(structure(metadata, class = "packageDescription2"), get_path("Meta", "package.rds"))
  for (name in datasets) {
    code <- sprintf("%s <- get('%1$s', getNamespaceInfo('%s', 'lazydata'))", name, package)
    writeLines(code, get_path("data", paste0(name, ".R")))
  }
  setHook(packageEvent(package, "onLoad"), function(package, path) {
    is_substitute <- normalizePath(path) == normalizePath(get_path())
    if (is_substitute) bind_lazily(datasets, getNamespaceInfo(package, "lazydata"), load_frame)
  })
}

# On the student's computer the file exists, but the sandbox may deny access to it.
can_read <- function(path) {
  file.exists(path) && !inherits(try(readBin(path, "raw"), silent = TRUE), "try-error")
}

# Replaces an unreadable path by the submitted file of that name, or else by the data set's.
resolve_path <- function(path) {
  if (!is.character(path) || length(path) != 1 || can_read(path)) return(path)
  name <- tolower(sub("[?].*", "", sub(".*[/\\\\]", "", path)))
  files <- dir(working_directory, recursive = TRUE)
  files <- files[tolower(basename(files)) == name & !startsWith(files, basename(tempdir()))]
  if (length(files)) return(files[1])
  datasets <- c(names(dataset_files), optional_datasets)
  matches <- datasets[tolower(datasets) == sub("( ?[(][0-9][)])?[.](csv|data|txt)$", "", name)]
  if (length(matches)) get_dataset_file(matches[1]) else path
}

redirect_readers <- function() {
  redirect_argument <- function(argument) {
    force(argument)
    function(frame) {
      if (has_argument(argument, frame)) frame[[argument]] <- resolve_path(frame[[argument]])
    }
  }
  # The layout arguments describe the student's copy of the file. The later patch runs first.
  call_before("utils", "read.table", function(frame) {
    if (!has_argument("file", frame) || !isTRUE(frame$file %in% dataset_files)) return()
    list2env(list(header = TRUE, sep = ",", quote = "\"", dec = "."), frame)
    if (has_argument("row.names", frame) && isTRUE(frame$row.names == 1)) frame$row.names <- NULL
  })
  call_before("utils", "read.table", redirect_argument("file"))
  call_before("readr", "read_csv", redirect_argument("file"))
  call_before("data.table", "fread", redirect_argument("input"))
  for (name in c("source", "load", "readRDS")) call_before("base", name, redirect_argument("file"))
}
