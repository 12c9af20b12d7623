"""The Linux program on emulated old processors and a software GPU, which are slow."""

import json
import os
import platform
import shutil
import subprocess
import sys

import psutil
import pytest

from citelight.models.catalogue import CHAT

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="qemu-user is Linux's"
)

# qemu lets go of a process when it starts a program, and this one starts itself anew, and then its children.
FOLLOW = r"""
#define _GNU_SOURCE
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
int execve(const char *path, char *const given[], char *const variables[]) {
    if (strcmp(basename(path), "citelight")) return syscall(SYS_execve, path, given, variables);
    const char *words[64] = {QEMU, "-cpu", CPU, "-E", "LD_PRELOAD=" SELF, path};
    for (int i = 1; given[i] && i < 56; i++) words[5 + i] = given[i];
    return syscall(SYS_execve, QEMU, words, variables);
}
int execv(const char *path, char *const given[]) { return execve(path, given, environ); }
int execvp(const char *path, char *const given[]) { return execve(path, given, environ); }
"""


def emulator(cpu, folder):
    qemu, library = shutil.which("qemu-x86_64"), folder / "follow.so"
    defines = [f'-DQEMU="{qemu}"', f'-DCPU="{cpu}"', f'-DSELF="{library}"']
    subprocess.run(["cc", "-shared", "-fPIC", *defines, "-o", library, "-xc", "-"], input=FOLLOW.encode(), check=True)
    return [qemu, "-cpu", cpu, "-E", f"LD_PRELOAD={library}"]


@pytest.mark.timeout(3600)
def test_a_processor_without_avx_reads_a_scan_and_answers(program, papers, real_models, tmp_path):
    command = [*emulator("Nehalem", tmp_path), program]
    subprocess.run([*command, "add", "Papers", papers], check=True)
    asking = [
        "ask",
        "Papers",
        "When was the boiler last serviced?",
        "--json",
        "--model",
        CHAT["tiny"].path(real_models),
    ]
    log = tmp_path / "opened"
    strace = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=openat", "-o", log]
    answer = json.loads(subprocess.run([*strace, *command, *asking], stdout=subprocess.PIPE, check=True).stdout)
    assert "12 March 2024" in answer["answer"] and answer["prompt_tokens"] > 0
    assert "libggml-cpu-sse42.so" in [line for line in log.read_text().splitlines() if "libggml-cpu" in line][-1]


def test_an_older_one_is_told_why_not_even_without_a_terminal(program, tmp_path):
    (dialog := tmp_path / "zenity").write_text('#!/bin/sh\necho "$@" > "$0.shown"')
    dialog.chmod(0o755)
    for words, is_shown in ((["list"], False), ([], True)):
        command = [*emulator("core2duo", tmp_path), program, *words]
        done = subprocess.run(command, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True, text=True)
        assert (done.returncode, "processor is too old" in done.stderr) == (1, True), done.stderr
        assert dialog.with_suffix(".shown").exists() == is_shown


@pytest.mark.timeout(3600)
def test_the_model_runs_on_a_software_vulkan_driver(program, papers, real_models, home, monkeypatch):
    monkeypatch.setenv("GGML_VK_VISIBLE_DEVICES", "0")
    subprocess.run([program, "add", "Papers", papers / "Office rules.docx"], check=True)
    command = [program, "ask", "Papers", "-", "--json", "--model", CHAT["tiny"].path(real_models)]
    for use_gpu in (True, False):
        (home / "settings.json").write_text(json.dumps({"use_gpu": use_gpu}))
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as asking:
            print(json.dumps({"question": "When is the office closed?"}), file=asking.stdin, flush=True)
            answer = json.loads(asking.stdout.readline())
            loaded = {area.path for child in psutil.Process(asking.pid).children() for area in child.memory_maps()}
        assert "Fridays" in answer["answer"] and answer["prompt_tokens"] > 0
        assert any("libvulkan" in path for path in loaded) == use_gpu
