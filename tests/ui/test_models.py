import shutil
import threading

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from citelight.models import catalogue, install, recommendation
from citelight.models.catalogue import CHAT
from hub import WEIGHTS, stall


@pytest.mark.parametrize(
    ("memory", "cores", "disk", "name"),
    [
        (8200, 4, 50_000, "standard"),
        (17_000, 8, 50_000, "standard"),
        (64_000, 16, 50_000, "large"),
        (8200, 2, 50_000, "light"),
        (4100, 4, 50_000, "light"),
        (17_000, 8, 2500, "light"),
        (3600, 2, 50_000, "tiny"),
        (17_000, 8, 900, None),
    ],
)
def test_the_recommendation_follows_memory_processor_and_disk(memory, cores, disk, name):
    assert recommendation.recommended(recommendation.Computer(memory, cores, disk)) == CHAT.get(name)


@pytest.mark.parametrize("choice", ["download", "decline"])
def test_three_clicks_lead_from_the_welcome_to_a_highlight(real_models, launch, monkeypatch, choice):
    def from_the_cache(models, folder, stop):
        for model in models:
            if model.role == "chat":
                yield install.Installing(model, 1, 10**9)
                stop.wait()  # it is still on its way when the test ends
                return
            driver.asked.wait(60)
            install.copy(model, real_models, folder)

    monkeypatch.setattr(install, "install", from_the_cache)
    driver = launch()
    driver.asked = threading.Event()
    setup = driver.chat.setup
    assert "stay on this computer" in " ".join(
        label.text() for label in setup.findChildren(QLabel) if label.isVisible()
    )
    assert "Recommended for this computer: the Standard model" in setup.text.text()
    driver.click(getattr(setup, choice))
    driver.until(lambda: driver.chat.opening.suggestions and driver.chat.opening.suggestions[0].isVisible())
    driver.click(driver.chat.opening.suggestions[0])
    driver.asked.set()
    view = driver.chat.views[0]
    driver.until(lambda: view.turn)
    driver.qtbot.wait(20)
    driver.click_citation(view)
    assert "two months" in driver.source.quote.text
    assert (view.answer.origin, setup.is_downloading) == ("quotes", choice == "download")


def test_a_download_goes_on_by_itself_after_a_drop_and_a_stall(hub, encoders_only, launch, monkeypatch):
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "2")
    hub.faults += [stall, lambda data: data[: 2**20 + 5]]
    driver = launch()
    driver.click(driver.chat.setup.download)
    driver.until(
        lambda: "goes on by itself" in driver.chat.setup.problem.text() and driver.chat.setup.problem.isVisible()
    )
    driver.until(driver.chat.setup.isHidden)
    assert hub.starts == [0, 2**20, 2**21]
    assert CHAT["standard"].path(encoders_only).read_bytes() == WEIGHTS


def test_a_download_goes_on_after_a_restart_unless_it_was_paused(hub, encoders_only, launch):
    hub.faults += [stall, stall]
    driver = launch()
    driver.click(driver.chat.setup.download)
    driver.until(lambda: driver.chat.setup.text.text() == "1 MB of 3 MB")
    driver.quit()

    driver = launch()
    setup = driver.chat.setup
    driver.until(lambda: setup.text.text() == "2 MB of 3 MB")
    driver.click(setup.decline)
    driver.until(lambda: setup.download.text() == "Resume")
    driver.quit()

    driver = launch()
    assert not driver.chat.setup.is_downloading
    driver.click(driver.chat.setup.download)
    driver.until(driver.chat.setup.isHidden)
    assert (driver.app.models.chosen, len(hub.starts), hub.starts[-1] >= 2**21) == ("standard", 3, True)


def test_a_corrupt_download_is_told_and_a_model_is_deleted(hub, encoders_only, launch):
    hub.faults.append(lambda data: data[::-1])
    driver = launch()
    driver.menu("Manage models…")
    driver.press("Download Light")
    driver.until(lambda: "damaged" in driver.chat.setup.problem.text())
    assert driver.app.models.chosen is None
    driver.click(driver.chat.setup.download)
    driver.until(lambda: driver.app.models.chosen == "light" and driver.chat.setup.isHidden())
    driver.menu("Manage models…")
    driver.press("Delete Light")
    driver.press("Delete")
    driver.until(lambda: driver.app.models.chosen is None)
    assert not CHAT["light"].is_installed(encoders_only)


def test_a_model_that_will_not_fit_is_not_loaded_unasked(encoders_only, launch, choose_path, tmp_path, monkeypatch):
    choose_path(tmp_path / "big.gguf").write_bytes(WEIGHTS)
    driver = launch()
    monkeypatch.setattr(recommendation, "this_computer", lambda _: recommendation.Computer(2602, 4, 50_000))
    driver.menu("My own model file…")
    assert "big.gguf is too large" in driver.dialog().text()
    driver.press("Cancel")
    assert driver.app.models.chosen is None
    driver.menu("My own model file…")
    driver.press("Use it anyway")
    driver.until(lambda: driver.app.models.chosen == str(tmp_path / "big.gguf"))


def test_a_stick_sets_up_a_computer_that_has_no_network(real_models, launch, choose_path, tmp_path):
    (stick := choose_path(tmp_path / "stick") / "models").mkdir(parents=True)
    for model in (catalogue.RERANKER, catalogue.ENCODERS["english"]):
        install.copy(model, real_models, stick)
    (catalogue.RERANKER.path(stick) / "._config.json").write_text("Left by macOS")
    driver = launch()
    driver.click(driver.chat.setup.others)
    driver.press("From a folder or stick…")
    driver.until(lambda: not driver.chat.setup.is_welcoming)
    shutil.rmtree(stick)
    assert "£1,150" in driver.ask("How much is the rent?").answer.text


def test_one_answer_is_tried_again_with_another_model(real_models, encoders_only, launch):
    CHAT["light"].path(encoders_only).write_bytes(WEIGHTS)
    shutil.copyfile(CHAT["tiny"].path(real_models), CHAT["tiny"].path(encoders_only))
    driver = launch()
    first = driver.ask("How many days of annual leave do I get?")
    driver.click(first.retry)
    (menu := QApplication.activePopupWidget()).actions()[1].trigger()
    menu.close()
    driver.until(lambda: driver.chat.views[-1].turn not in (None, first.turn))
    assert [view.answer.origin for view in driver.chat.views] == ["quotes", "model"]
    assert driver.app.models.chosen == "light"


def test_the_checker_is_offered_to_whoever_has_a_chat_model_without_it(real_models, encoders_only, launch, monkeypatch):
    def from_the_cache(models, folder, stop):
        for model in models:
            install.copy(model, real_models, folder)
            yield install.Installing(model, 1, 1)

    monkeypatch.setattr(install, "install", from_the_cache)
    shutil.copyfile(CHAT["tiny"].path(real_models), CHAT["tiny"].path(encoders_only))
    driver = launch()
    assert driver.chat.setup.download.text() == "Download (575 MB)"
    driver.click(driver.chat.setup.download)
    driver.until(driver.chat.setup.isHidden)
    assert (driver.app.models.search.has_checker, driver.app.models.chosen) == (True, "tiny")
