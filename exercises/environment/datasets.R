# Substitutes for the packages ISLR and ISLR2, which are used if the real ones are not installed.

SECOND_EDITION_ONLY <- c("Boston", "Bikeshare")  # so that ISLR does not mask the Boston of MASS
INCOMPLETE_AUTO_ROWS <- c(33, 127, 331, 337, 355)  # Auto's row names skip these

add_optional_datasets(
  c("Caravan", "Carseats", "College", "Credit", "Hitters", "OJ", "Portfolio", "Wage")
)

on_datasets_supplied(function(names) {
  bind_lazily(names, .AutoloadEnv, load_textbook_frame)  # for code that omits library()
  write_data_package("ISLR2", names, load_package_frame)
  write_data_package("ISLR", setdiff(names, SECOND_EDITION_ONLY), load_package_frame)
})

# Returns the data set with the factors and row names that it has in the textbook's packages.
load_textbook_frame <- function(name) {
  frame <- utils::read.csv(get_dataset_file(name), stringsAsFactors = TRUE)
  # The files hold 1.572 as 1.5719999999999998, which is enough to break KNN's ties another way.
  is_double <- vapply(frame, is.double, NA)
  frame[is_double] <- lapply(frame[is_double], function(x) as.double(sprintf("%.15g", x)))
  if (name == "Auto") rownames(frame) <- setdiff(1:397, INCOMPLETE_AUTO_ROWS)
  if (name == "Bikeshare") {
    unsorted <- c("mnth", "hr", "weathersit")
    frame[unsorted] <- lapply(frame[unsorted], function(x) factor(x, unique(x)))
  }
  frame
}

# The file may be the first edition's Boston, but a package's never is.
load_package_frame <- function(name) {
  frame <- load_textbook_frame(name)
  frame$black <- NULL
  frame
}
