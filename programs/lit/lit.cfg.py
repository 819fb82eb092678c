"""Runs this folder under lit. llc, FileCheck and wavesim come from the PATH."""

import atexit
import importlib
import os
import shutil
import tempfile
from typing import Any

config: Any = globals()["config"]  # lit supplies it
config.name = "wavesim"
config.test_format = importlib.import_module("lit.formats").ShTest()
config.suffixes = [".ll"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = tempfile.mkdtemp(prefix="wavesim-lit-")
atexit.register(shutil.rmtree, config.test_exec_root, ignore_errors=True)
