"""Resource limits for one student's code."""

DEFAULT_TIMEOUT = 10.0  # seconds for one step: a top-level statement, or one test case
TIMEOUTS_PER_TASK = 15  # the total for loading a file, or for testing one answer
TIMEOUTS_PER_PROCESS = 200  # in CPU time; reached only if the parent is suspended
MAX_RESTARTS = 10
MAX_TRACKED_STEPS = 10_000  # failures and answer assignments that the parent stores

MB = 1_000_000
MAX_MEMORY_BYTES = 2000 * MB  # in addition to what the preloaded libraries use
MAX_DISK_BYTES = 100 * MB
MAX_WRITTEN_FILES = 1000
MAX_OPEN_FILES = 64
MAX_OPEN_FILES_IN_R = 1024  # R does not start with few, and this also caps its loaded packages
MAX_THREADS = 64
MAX_MESSAGE_BYTES = 32 * MB
MAX_EVIDENCE_BYTES = MAX_MESSAGE_BYTES // 2
MAX_JSON_LENGTH = 20_000  # of one answer
MAX_SERIES_POINTS = 2000
MAX_RECORDED_POINTS = 200  # in a series of a write-up's figure
MAX_RECORDED_CELLS = 10_000  # in an array that is searched for 0/1 columns
MAX_RECORDED_VALUES = 300
MAX_STEP_OUTPUT_LENGTH = 20_000
MAX_TRANSCRIPT_LENGTH = 2 * MB
