import pytest

from bootstrap.hardware import Computer, llama_builds, torch_options

NVIDIA = {"has_gpu": True, "has_nvidia": True}


@pytest.mark.parametrize(
    ("computer", "builds", "torch"),
    [
        (Computer("Linux"), "cpu", "/cpu"),
        (Computer("Linux", has_nvcc=True), "cpu", "/cpu"),
        (Computer("Linux", has_gpu=True), "vulkan cpu", "/cpu"),
        (Computer("Linux", **NVIDIA), "vulkan cpu", ""),
        (Computer("Linux", **NVIDIA, has_nvcc=True), "cuda vulkan cpu", ""),
        (Computer("Linux", has_gpu=True, has_vulkan_sdk=True), "vulkan vulkan cpu", "/cpu"),
        (Computer("Windows"), "cpu", ""),
        (Computer("Windows", **NVIDIA), "vulkan cpu", "/cu130"),
        (Computer("Darwin"), "metal", ""),
    ],
)
def test_the_builds_suit_the_computer(computer, builds, torch):
    assert [build.name for build in llama_builds(computer)] == builds.split()
    assert "".join(torch_options(computer)[1:2]).partition("/whl")[2] == torch


def test_a_choice_overrules_what_was_found():
    computer = Computer("Linux", **NVIDIA, has_nvcc=True)
    assert [build.name for build in llama_builds(computer, "cpu")] == ["cpu"]
    assert torch_options(computer, "cpu")[1].endswith("/cpu")
    with pytest.raises(SystemExit, match="cuda, vulkan, cpu"):
        llama_builds(computer, "metal")
