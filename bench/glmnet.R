# Usage: Rscript glmnet.R FOLDER ROWS FAMILY MIX THREADS. Prints the seconds, and the best held-out error.
suppressMessages({
  library(glmnet)
  library(parallel)
})
given <- commandArgs(trailingOnly = TRUE)
numbers <- function(name) {
  path <- file.path(given[1], name)
  readBin(path, "double", file.size(path) / 8)
}
x <- matrix(numbers("x"), nrow = as.integer(given[2]), byrow = TRUE)
y <- numbers("y")
fold <- numbers("fold")
lambda <- numbers("lambda")
classes <- given[3] == "binomial"
mix <- as.numeric(given[4])

fold_losses <- function(held) {
  fitting <- fold != held
  # glmnet divides a numeric target by its standard deviation, which rescales the ridge part of the penalty.
  scale <- if (!classes && mix == 0) sd(y[fitting]) else 1
  fit <- glmnet(x[fitting, ], y[fitting], family = given[3], alpha = mix, lambda = lambda * scale)
  p <- predict(fit, x[!fitting, ], s = lambda * scale, type = "response")
  actual <- y[!fitting]
  colSums(if (classes) -log(actual * p + (1 - actual) * (1 - p)) else (p - actual)^2)
}

invisible(glmnet(x[1:50, 1:2], y[1:50], family = given[3])) # loads what it needs before the clock starts
seconds <- Inf
for (attempt in 1:2) {
  taken <- system.time(losses <- mclapply(unique(fold), fold_losses, mc.cores = as.integer(given[5])))
  seconds <- min(seconds, taken[["elapsed"]])
}
best <- min(Reduce(`+`, losses)) / length(y)
cat(seconds, if (classes) best else sqrt(best), "\n")
