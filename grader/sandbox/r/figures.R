# Converts plots to data. A plot is rendered only if it is given as an answer.

plot_count <- 0
setHook("plot.new", function() plot_count <<- plot_count + 1)

open_device <- function(...) {
  grDevices::pdf(NULL)
  grDevices::dev.control("enable")  # for recordPlot()
}

# Returns the fields of spec.Drawing, in order.
to_drawing <- function(plot, render_png) {
  parts <- if (inherits(plot, "ggplot")) get_ggplot_parts(plot) else get_base_plot_parts(plot)
  series <- lapply(parts$series, function(xy) {
    points <- cbind(as.double(xy$x), as.double(xy$y))
    utils::head(points[is.finite(rowSums(points)), , drop = FALSE], settings$max_series_points)
  })
  sizes <- vapply(series, nrow, 0L)
  singles <- do.call(rbind, series[sizes == 1])  # drawn one at a time, in a loop
  series <- utils::head(c(if (length(singles)) list(singles), series[sizes > 1]), 20)
  list_rows <- function(points) lapply(seq_len(nrow(points)), function(row) I(points[row, ]))
  has_text <- function(labels) any(nzchar(as.character(unlist(labels))))
  png <- if (render_png) render_plot(plot) else raw()
  series <- lapply(unname(series), list_rows)
  list(series, has_text(parts$title), has_text(parts$x), has_text(parts$y), png)
}

# A recorded plot lists its calls to R's drawing routines, each with its arguments in order.
get_base_plot_parts <- function(plot) {
  calls <- lapply(plot[[1]], function(entry) as.list(entry[[2]]))
  get_arguments <- function(routine, n) {
    matching <- Filter(function(call) is.list(call[[1]]) && call[[1]]$name == routine, calls)
    lapply(matching, `[[`, n + 1)
  }
  list(
    series = get_arguments("C_plotXY", 1)[unlist(get_arguments("C_plotXY", 2)) != "n"],
    title = c(get_arguments("C_title", 1), get_arguments("C_mtext", 1)),
    x = get_arguments("C_title", 3),
    y = get_arguments("C_title", 4)
  )
}

get_ggplot_parts <- function(plot) {
  built <- ggplot2::ggplot_build(plot)
  scales <- ggplot2::layer_scales(built)
  # A layer holds the logarithms where its axis has a log scale.
  untransform <- function(layer, axis) {
    inverse <- scales[[axis]]$trans$inverse
    if (is.null(inverse)) layer[[axis]] else inverse(layer[[axis]])
  }
  layers <- Filter(function(layer) all(c("x", "y") %in% names(layer)), built$data)
  series <- lapply(layers, function(layer) {
    list(x = untransform(layer, "x"), y = untransform(layer, "y"))
  })
  labels <- built$plot$labels
  list(series = series, title = labels[["title"]], x = labels[["x"]], y = labels[["y"]])
}

render_plot <- function(plot) {
  file <- tempfile()
  result <- try(silent = TRUE, {
    grDevices::png(file, width = 700, height = 500)
    tryCatch(print(plot), finally = grDevices::dev.off())
  })
  if (inherits(result, "try-error") || !file.exists(file)) {
    stop_unsupported("the answer is a plot, which is not read from R without its png device")
  }
  readBin(file, "raw", file.size(file))
}

# Returns what a function drew on a new device, or the ggplot that it printed or returned.
capture_drawing <- function(value) {
  if (inherits(value, "ggplot")) return(to_drawing(value, render_png = FALSE))
  if (!length(grDevices::recordPlot()[[1]])) return(NULL)
  last <- if (isNamespaceLoaded("ggplot2")) ggplot2::last_plot()
  to_drawing(if (is.null(last)) grDevices::recordPlot() else last, render_png = FALSE)
}

last_panel <- NULL

# Returns the current panel, if it is small and has changed since the last call.
capture_changed_plot <- function() {
  if (grDevices::dev.cur() == 1) return(NULL)
  calls <- as.list(grDevices::recordPlot()[[1]])
  starts_panel <- function(call) is.list(first <- call[[2]][[1]]) && first$name == "C_plot_new"
  panel <- list(calls[seq_along(calls) >= Position(starts_panel, calls, TRUE, nomatch = Inf)])
  if (identical(panel, last_panel)) return(NULL)
  last_panel <<- panel
  sizes <- vapply(get_base_plot_parts(panel)$series, function(xy) length(xy$x), 0L)
  if (length(sizes) && max(sizes) <= settings$max_recorded_points) to_drawing(panel, FALSE)
}
