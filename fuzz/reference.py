"""Runs the reference tools on many programs a process."""

import os
import re
import subprocess

SEPARATOR = "// -----\n"
_BATCH, _CPU_SECONDS = 100, 2
"""A batch takes a fraction of that time, unless a pass never ends."""


def command_for(pipeline):
    """The command line that runs a pipeline such as `cse,canonicalize{top-down=false}`."""
    steps = re.findall(r"([\w-]+)(?:\{(.*?)\})?", pipeline)
    tool = "iree-opt" if pipeline.startswith("iree-") else "mlir-opt-22"
    return [tool, *(f"--{name}={options}".rstrip("=") for name, options in steps)]


def optimize_each(command, texts):
    """For each program what the tool prints: "" if it reports an error, and None if it crashes or never ends."""
    outputs = []
    while len(outputs) < len(texts):
        outputs += _until_a_crash(command, texts[len(outputs) :][:_BATCH])
    return outputs


def _until_a_crash(command, texts):
    flags = "--split-input-file", "--mlir-disable-threading", "--dump-pass-pipeline"
    done = subprocess.run(
        ["prlimit", f"--cpu={_CPU_SECONDS}", "--core=0", *command, *flags],
        input=SEPARATOR.join(texts),
        capture_output=True,
        text=True,
        errors="replace",
        env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
    )
    outputs = done.stdout.split(SEPARATOR)
    if done.returncode in (0, 1):
        assert len(outputs) == len(texts), done.stderr
        return outputs
    # The pipeline's dumps tell which program it was. The buffered output of the last few before it is lost.
    culprit = max(done.stderr.count("Pass Manager with") - 1, 0)
    finished = outputs[:-1][:culprit]
    return [*finished, *optimize_each(command, texts[len(finished) : culprit]), None]
