import pytest

from citelight.cli import main
from citelight.models import install
from citelight.models.catalogue import CHAT
from citelight.system import paths
from citelight.system.errors import ModelError
from hub import WEIGHTS


def get(name):
    return list(install.install([CHAT[name]], paths.models()))


def test_a_dropped_download_goes_on_where_it_stopped(hub):
    hub.faults.append(lambda data: data[: 2**21 + 5])
    with pytest.raises(ModelError, match="internet connection"):
        get("light")
    assert not CHAT["light"].is_installed(paths.models())
    assert get("light")[-1].done == len(WEIGHTS)
    assert hub.starts[1] >= 2**21
    assert CHAT["light"].path(paths.models()).read_bytes() == WEIGHTS


def test_a_corrupt_download_is_never_installed(hub):
    hub.faults.append(lambda data: data[::-1])
    with pytest.raises(ModelError, match="damaged"):
        get("light")
    get("light")
    assert CHAT["light"].path(paths.models()).read_bytes() == WEIGHTS


def test_a_model_that_cannot_be_had_says_why_and_offers_one_that_can(hub, encoders_only, capsys):
    hub.refused.append("standard")
    assert main(["models", "get", "standard"]) == 1
    assert capsys.readouterr().err == (
        "citelight: The standard model could not be downloaded: the download site would not hand it over "
        "(error 403). This one is available: citelight models get light\n"
    )


def test_getting_a_model_again_repairs_it(hub, encoders_only):
    assert main(["models", "get", "light"]) == 0
    assert main(["models", "get", "light"]) == 0
    assert len(hub.starts) == 1
    CHAT["light"].path(encoders_only).write_bytes(WEIGHTS[:99])
    assert main(["models", "get", "light"]) == 0
    assert CHAT["light"].path(encoders_only).read_bytes() == WEIGHTS
