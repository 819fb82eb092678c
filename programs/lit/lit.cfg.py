"""Runs this folder under lit. llc, FileCheck and wavesim come from the PATH."""

import os
import tempfile
from typing import Any

import lit.formats  # type: ignore[import-not-found]

config: Any = globals()["config"]  # lit supplies it
config.name = "wavesim"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = tempfile.mkdtemp(prefix="wavesim-lit-")
