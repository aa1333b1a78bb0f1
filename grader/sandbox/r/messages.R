# The records of messages.py, in MessagePack. A named list is a map, and any other list an array.

# The pipes are opened for each message, as a student may call closeAllConnections().
open_pipe <- function(descriptor, mode) file(paste0("/dev/fd/", descriptor), mode, raw = TRUE)

send_message <- function(type, ...) {
  body <- encode(list(type = type, ...))
  pipe <- open_pipe(settings$replies, "wb")
  writeBin(c(to_big_endian(length(body)), body), pipe)
  close(pipe)
}

# Returns NULL once the parent has closed the pipe.
receive_message <- function() {
  pipe <- open_pipe(settings$requests, "rb")
  on.exit(close(pipe))
  if (length(readBin(pipe, "raw", 4))) decode(pipe)
}

to_big_endian <- function(numbers) writeBin(as.vector(numbers), raw(), endian = "big")

to_utf8 <- function(text) iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "?")

to_short_text <- function(text) substr(to_utf8(text), 1, settings$max_text_length)

# A vector of numbers is an array only inside I(), since R has no scalars.
encode <- function(x) {
  add_header <- function(tag, size, content) c(as.raw(tag), to_big_endian(size), content)
  encode_items <- function(items) unlist(lapply(items, encode), use.names = FALSE)
  if (is.null(x)) return(as.raw(0xc0))
  if (is.raw(x)) return(add_header(0xc6, length(x), x))
  if (is.logical(x)) return(as.raw(0xc2 + x))
  if (is.character(x)) {
    bytes <- charToRaw(to_utf8(x))
    return(add_header(0xdb, length(bytes), bytes))
  }
  if (is.numeric(x)) {
    tags <- rep(as.raw(if (is.integer(x)) 0xd2 else 0xcb), length(x))
    numbers <- if (length(x)) c(rbind(tags, matrix(to_big_endian(x), ncol = length(x))))
    return(if (inherits(x, "AsIs")) add_header(0xdd, length(x), numbers) else numbers)
  }
  if (is.null(names(x))) return(add_header(0xdd, length(x), encode_items(x)))
  add_header(0xdf, length(x), encode_items(rbind(as.list(names(x)), x)))
}

# Every number becomes a double, as one that a student types does.
decode <- function(pipe) {
  read_bytes <- function(n) readBin(pipe, "raw", n)
  read_unsigned <- function(n) sum(as.integer(read_bytes(n)) * 256^((n - 1):0))
  read_signed <- function(n) (read_unsigned(n) + 256^n / 2) %% 256^n - 256^n / 2
  read_items <- function(n) lapply(seq_len(n), function(i) decode(pipe))
  read_text <- function(n) {
    content <- read_bytes(n)
    `Encoding<-`(rawToChar(content[content != 0]), "UTF-8")
  }
  read_map <- function(n) {
    pairs <- matrix(read_items(2 * n), nrow = 2)
    structure(pairs[2, ], names = as.character(pairs[1, ]))
  }
  tag <- read_unsigned(1)
  if (tag < 0x80) tag
  else if (tag < 0x90) read_map(tag - 0x80)
  else if (tag < 0xa0) read_items(tag - 0x90)
  else if (tag < 0xc0) read_text(tag - 0xa0)
  else if (tag == 0xc0) NULL
  else if (tag <= 0xc3) tag == 0xc3
  else if (tag <= 0xc6) read_bytes(read_unsigned(2^(tag - 0xc4)))
  else if (tag == 0xcb) readBin(pipe, "double", endian = "big")
  else if (tag <= 0xcf) read_unsigned(2^(tag - 0xcc))
  else if (tag <= 0xd3) read_signed(2^(tag - 0xd0))
  else if (tag <= 0xdb) read_text(read_unsigned(2^(tag - 0xd9)))
  else if (tag <= 0xdd) read_items(read_unsigned(2^(tag - 0xdb)))
  else if (tag <= 0xdf) read_map(read_unsigned(2^(tag - 0xdd)))
  else tag - 256
}
