"""What the command reads, what it writes, and how it ends."""

import os
import pty
import signal
import subprocess
import sys

import pytest

TEXT = 'func.func private @f() attributes {a.b = "é"} // naïve\nfunc.func private @g()\n'
PRINTED = 'module {\n  func.func private @f() attributes {a.b = "\\C3\\A9"}\n  func.func private @g()\n}\n\n'


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_input_is_utf8_whatever_the_locale(pyopt, tmp_path, encoding, newline):
    (tmp_path / "in.mlir").write_text(TEXT, encoding, newline=newline)
    assert pyopt("in.mlir", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}).stdout == PRINTED


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.encode("latin-1"), "in.mlir:1:43: error: the input is not UTF-8 text (byte 0xE9"),
        (TEXT.encode("utf-16"), "not UTF-8"),
        (b"m\0o\0d\0", "not UTF-8"),
        (b"ML\xefR\x0dMLIR22", "bytecode, and pyopt reads text; convert it with: mlir-opt"),
        (b"\x1b[1mmodule {}", "terminal colour code"),
    ],
)
def test_other_input_is_named(pyopt, tmp_path, data, message):
    (tmp_path / "in.mlir").write_bytes(data)
    result = pyopt("in.mlir")
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr


def test_missing_files_are_plain_errors(pyopt):
    assert pyopt("no.mlir").stderr == "pyopt: error: cannot open input file 'no.mlir': No such file or directory\n"
    assert (
        pyopt("-o", "no/out").stderr == "pyopt: error: cannot write output file 'no/out': No such file or directory\n"
    )


def test_output_may_be_the_input_through_a_symlink(pyopt, tmp_path):
    file, link = tmp_path / "in.mlir", tmp_path / "link.mlir"
    file.write_text(TEXT, "utf-8")
    file.chmod(0o640)
    link.symlink_to(file)
    assert pyopt(file, "-o", link).returncode == 0
    assert (link.is_symlink(), file.read_text(), file.stat().st_mode & 0o777) == (True, PRINTED, 0o640)
    assert sorted(tmp_path.iterdir()) == [file, link]


def test_output_survives_a_failure_in_any_section(pyopt, tmp_path):
    (tmp_path / "out").write_text("precious")
    assert pyopt("--split-input-file", "-o", "out", input=f"{TEXT}// -----\n}}").returncode == 1
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


def test_output_may_be_a_device(pyopt):
    result = pyopt("-o", os.devnull, input=TEXT)
    assert (result.returncode, result.stdout, os.path.isfile(os.devnull)) == (0, "", False)


def test_closed_descriptors(pyopt):
    assert "cannot write output file '-'" in pyopt(preexec_fn=lambda: os.close(1)).stderr
    assert pyopt("-o", "out", preexec_fn=lambda: os.close(1)).returncode == 0
    assert pyopt("--cse", preexec_fn=lambda: os.close(2)).stdout.startswith("module")


def test_a_closed_pipe_ends_quietly(pyopt):
    reader, writer = os.pipe()
    os.close(reader)
    result = pyopt(input=TEXT, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


def test_ctrl_c_ends_quietly(tmp_path):
    plugin = tmp_path / "wait.py"
    plugin.write_text(
        "import signal, time\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "print('ready', flush=True)\ntime.sleep(60)"
    )
    command = [sys.executable, "-m", "pyopt", f"--load-pass-plugin={plugin}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_an_error_shows_a_window_of_a_long_line(pyopt):
    weight = f'dense<"0x{"AB" * 50_000}"> : tensor<50000xi8>'
    line = f'"test.op"() {{a = {weight}, ?, b = {weight}}} : () -> ()'
    message, shown, caret = pyopt(input=line).stderr.splitlines()
    assert message.startswith(f"<stdin>:1:{line.index('?') + 1}: error: expected")
    assert len(shown) < 200
    assert shown[caret.index("^")] == "?"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_errors_are_coloured_on_a_terminal(pyopt, no_color):
    screen, terminal = pty.openpty()
    pyopt(input="}", stderr=terminal, env={"NO_COLOR": no_color, "TERM": "xterm"})
    assert (b"\x1b[1;31merror:" in os.read(screen, 4096)) == (not no_color)
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("first_line", ["// -----", "// ----"])
def test_a_split_file_cannot_start_like_its_marker(pyopt, first_line):
    text = f"{first_line}\nfunc.func private @a()\n// -----\n// ----\nfunc.func private @b()\n"
    result = pyopt("--split-input-file", input=text)
    assert result.returncode == 1
    assert result.stderr.startswith("<stdin>:1:1: error: a file that is split cannot start with '// ---'")
    assert result.stdout == "// -----\nmodule {\n  func.func private @b()\n}\n\n"
    assert pyopt(input=text).returncode == 0
