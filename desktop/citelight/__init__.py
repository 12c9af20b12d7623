"""Citelight: private, offline questions about your own documents."""

import os

from citelight.system.filesystem import allow_long_paths

# These libraries report home unless told otherwise before they are imported. Child processes
# import this package first, so they are covered too.
os.environ.update(
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_UPDATE_CHECK="1",
    ANONYMIZED_TELEMETRY="False",
    # Work is already spread over one thread or process for each core.
    TOKENIZERS_PARALLELISM="false",
    OPENBLAS_NUM_THREADS="1",
)
allow_long_paths()
