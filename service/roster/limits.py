"""How large a roster may be, and how much the process that reads it may use."""

MAX_BYTES = 4 * 2**20
MAX_UNZIPPED_BYTES = 32 * 2**20
MAX_ZIP_MEMBERS = 1000
MAX_ROWS = 1000  # below the header, and not empty
MAX_COLUMNS = 500
MAX_CELLS = 200_000  # that hold something
MAX_AREA = 2_000_000  # cells in a worksheet, from A1 to the last that holds something
MAX_TITLE_ROWS = 100
MAX_ERRORS = 1000

MAX_MEMORY_BYTES = 512 * 2**20
MAX_CPU_SECONDS = 60
