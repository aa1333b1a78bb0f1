# Patches the functions of R and its packages in place, so that every caller is affected.

# Replaces a function by transform(function): now, or else whenever its package is loaded.
patch_function <- function(package, name, transform) {
  force(name)
  force(transform)
  apply_patch <- function(...) {
    namespace <- asNamespace(package)
    if (is.null(namespace[[name]])) return()
    patched <- transform(namespace[[name]])
    unlockBinding(name, namespace)
    assign(name, patched, namespace)
    # A method is also registered in the package that defines its generic.
    generics <- if (startsWith(name, "predict.")) asNamespace("stats") else namespace
    methods <- generics$.__S3MethodsTable__.
    if (name %in% names(methods)) assign(name, patched, methods)
  }
  if (isNamespaceLoaded(package)) apply_patch()
  else setHook(packageEvent(package, "onLoad"), apply_patch)
}

replace_functions <- function(package, names, replacement) {
  for (name in names) patch_function(package, name, function(original) replacement)
}

# A wrapper would break match.call() and parent.frame(), on which formulas and `subset` rely.
prepend_code <- function(package, name, code) {
  force(code)
  patch_function(package, name, function(original) {
    body(original) <- call("{", code, body(original))
    original
  })
}

# Calls action(frame) as the function starts. It may modify the arguments in that frame.
call_before <- function(package, name, action) {
  prepend_code(package, name, bquote(.(action)(environment())))
}

# Calls action(frame, value) as the function ends. The value is NULL after an error.
call_after <- function(package, name, action) {
  prepend_code(package, name, bquote(on.exit(.(action)(environment(), returnValue()))))
}

has_argument <- function(argument, frame) !eval(call("missing", as.name(argument)), frame)
