"""Maps a function over a sequence in several processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

lazy import loky

MIN_FAST_ITEMS_PER_PROCESS = 100  # with fewer, starting a process costs more than it saves
FAST_CHUNK_SIZE = 25

worker_task: tuple[Callable[[Any], Any], Sequence[Any]]  # set in each worker process


def map_in_processes[Item, Output](
    function: Callable[[Item], Output], items: Sequence[Item], max_count: int, slow_count: int = 0
) -> Generator[Output]:
    """Yield the outputs in order. If a worker dies, this process computes the remainder.

    `max_count` limits the processes, and `slow_count` is the number of items that run code.
    """
    process_count = min(max_count, max(len(items) // MIN_FAST_ITEMS_PER_PROCESS, slow_count))
    done_count = 0
    if process_count > 1:
        with suppress(BrokenExecutor):
            chunk_size = 1 if slow_count else FAST_CHUNK_SIZE
            for output in map_in_pool(function, items, process_count, chunk_size):
                done_count += 1
                yield output
    yield from map(function, items[done_count:])


def map_in_pool[Item, Output](
    function: Callable[[Item], Output], items: Sequence[Item], process_count: int, chunk_size: int
) -> Iterator[Output]:
    other_children = set(multiprocessing.active_children())
    reader, writer = multiprocessing.Pipe(duplex=False)
    with reader, writer:
        pool = create_pool(process_count, (function, items, reader, writer))
        try:
            yield from pool.map(run_item, range(len(items)), chunksize=chunk_size)
        except BaseException:  # an interrupt must not wait for a student's loop to time out
            for process in set(multiprocessing.active_children()) - other_children:
                process.terminate()
            raise
        finally:
            pool.shutdown()


def create_pool(process_count: int, arguments: tuple[Any, ...]) -> Executor:
    """Fork if that is safe, since it needs no imports or pickling. Otherwise start interpreters.

    The standard library's other start methods would run the caller's script again in each worker.
    """
    options: dict[str, Any] = {"initializer": initialize_worker, "initargs": arguments}
    if is_fork_safe():
        return ProcessPoolExecutor(process_count, multiprocessing.get_context("fork"), **options)
    pool: Executor = loky.ProcessPoolExecutor(process_count, **options)
    return pool


def is_fork_safe() -> bool:
    """A lock that another thread holds, native threads included, stays locked in a fork."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1


def initialize_worker(
    function: Callable[[Any], Any], items: Sequence[Any], reader: Connection, writer: Connection
) -> None:
    global worker_task
    worker_task = function, items
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
    writer.close()
    threading.Thread(target=exit_with_parent, args=[reader], daemon=True).start()


def exit_with_parent(reader: Connection) -> None:
    """`reader` reaches end of file when the parent, which holds the only writer, has exited."""
    wait([reader])
    os._exit(1)


def run_item(index: int) -> Any:
    function, items = worker_task
    return function(items[index])
