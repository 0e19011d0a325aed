# Reads a result file of relurate and predicts from its networks. Needs the package hdf5r.
#
#   source("relurate.R")
#   results <- read_relurate("out.h5")       # $fits, $configs, $curves: data frames
#   model <- relurate_model("out.h5", fit = 0)
#   predict(model, data.frame(x1 = 0.3, x2 = 0.8))
#
# Fits, configurations and curves keep the file's numbers, which count from 0.

relurate_open <- function(path) {
  file <- hdf5r::H5File$new(path, mode = "r")
  if (!file$attr_exists("format_version") || hdf5r::h5attr(file, "format_version") != 1) {
    file$close_all()
    stop(path, " is not a result file of relurate in format 1")
  }
  file
}

relurate_column <- function(dataset) {
  values <- dataset$read()
  if (is.character(values)) {
    Encoding(values) <- "UTF-8"
  } else if (dataset$attr_exists("flag_values")) {
    values <- factor(values, hdf5r::h5attr(dataset, "flag_values"),
                     strsplit(hdf5r::h5attr(dataset, "flag_meanings"), " ")[[1]])
  }
  values
}

relurate_group <- function(file, name) {
  group <- file[[name]]
  # A run writes the status last, so reading it first shows no half-written row as done.
  columns <- setdiff(names(group), "checksum")
  columns <- columns[order(columns != "status")]
  data.frame(sapply(columns, function(column) relurate_column(group[[column]]), simplify = FALSE))
}

read_relurate <- function(path) {
  file <- relurate_open(path)
  on.exit(file$close_all())
  results <- sapply(c("fits", "configs", "curves"), relurate_group, file = file, simplify = FALSE)
  measured <- setdiff(names(results$fits), c("fit", "status", "config", "replicate", "failure"))
  results$fits[results$fits$status != "done", measured] <- NA
  c(results, list(attributes = hdf5r::h5attributes(file)))
}

relurate_model <- function(path, fit = 0) {
  file <- relurate_open(path)
  on.exit(file$close_all())
  cell <- function(name, row) as.numeric(file[[name]][row + 1])
  if (fit < 0 || fit >= file[["fits/status"]]$dims) stop("there is no fit ", fit)
  done <- cell("fits/status", fit) == 1
  count <- cell("networks/count", fit)
  if (!done || cell("fits/depth", fit) == 0 || count != cell("fits/nonzeros", fit)) {
    stop("fit ", fit, " has no stored network")
  }
  entries <- lapply(c(layer = "layer", row = "row", column = "column", value = "value"),
                    function(name) {
    if (count == 0) numeric() else cell(paste0("networks/", name),
                                        cell("networks/start", fit) + seq_len(count) - 1)
  })

  curve <- cell("configs/curve", cell("fits/config", fit))
  d <- cell("curves/d", curve)
  model <- list(entries = data.frame(entries), depth = cell("fits/depth", fit),
                clip = cell("fits/clip", fit), variables = paste0("x", seq_len(d)),
                offset = 0, scale = 1,
                inputs = data.frame(variable = seq_len(d) - 1, level = -1, low = -Inf, high = Inf,
                                    offset = 0, scale = 1))
  start <- cell("curves/input_start", curve)
  if (start >= 0) {
    stored <- relurate_group(file, "inputs")[start + seq_len(d), ]
    model$inputs[names(stored)] <- stored
  }
  if (file$exists("table")) {
    variables <- relurate_group(file, "variables")
    spellings <- if (any(variables$level_count > 0)) relurate_group(file, "levels")$name
    model$variables <- variables$name
    model$levels <- Map(function(start, count) spellings[start + seq_len(count)],
                        variables$level_start, variables$level_count)
    model[c("offset", "scale")] <- list(cell("table/offset", 0), cell("table/scale", 0))
  }
  structure(model, class = "relurate_model")
}

# The network's inputs, one row each, from a data frame with the model's variables.
relurate_inputs <- function(model, data) {
  do.call(rbind, lapply(seq_len(nrow(model$inputs)), function(j) {
    input <- model$inputs[j, ]
    name <- model$variables[input$variable + 1]
    if (!name %in% names(data)) stop("the data have no column '", name, "'")
    values <- data[[name]]
    if (input$level >= 0) {
      texts <- trimws(values)
      codes <- match(texts, model$levels[[input$variable + 1]])
      unseen <- is.na(codes) & !is.na(texts) & texts != ""
      if (any(unseen)) stop("column '", name, "' has the unseen level '", texts[unseen][1], "'")
      values <- as.numeric(codes == input$level + 1)
    }
    if (!is.numeric(values)) stop("column '", name, "' is not numeric")
    (pmin(pmax(values, input$low), input$high) - input$offset) * input$scale
  }))
}

# The clipped outputs, one column each, from inputs with one row each.
relurate_forward <- function(model, layers, values) {
  neurons <- seq_len(nrow(values)) - 1
  for (layer in seq_along(layers)) {
    entries <- layers[[layer]]
    # The bias reads a row of ones, and a weight from a neuron with no entry a row of zeros.
    sources <- match(entries$column, c(neurons, -1), nomatch = length(neurons) + 2)
    values <- rowsum(rbind(values, 1, 0)[sources, , drop = FALSE] * entries$value, entries$row)
    neurons <- sort(unique(entries$row))
    if (layer < model$depth) values[values < 0] <- 0
  }
  out <- matrix(0, ncol(values), max(neurons, 0) + 1)
  out[, neurons + 1] <- t(pmin(pmax(values, -model$clip), model$clip))
  out
}

# One prediction per row, NA where a cell is missing; a matrix if there are several outputs.
predict.relurate_model <- function(object, newdata, ...) {
  values <- relurate_inputs(object, as.data.frame(newdata))
  layers <- split(object$entries, factor(object$entries$layer, seq_len(object$depth) - 1))
  # A layer holds a product per entry and point, so the points go in blocks.
  block <- ceiling(2^22 / max(1, vapply(layers, nrow, 0L)))
  points <- seq_len(ncol(values))
  blocks <- if (length(points) > block) split(points, (points - 1) %/% block) else list(points)
  out <- do.call(rbind, lapply(blocks, function(these) {
    relurate_forward(object, layers, values[, these, drop = FALSE])
  }))
  out[is.na(colSums(values)), ] <- NA
  object$offset + object$scale * if (ncol(out) == 1) out[, 1] else out
}
