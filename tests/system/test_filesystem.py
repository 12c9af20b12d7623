import pytest

from citelight.system.filesystem import open_shared, resolved


def test_a_file_that_is_being_read_can_be_saved_as_word_saves_it(tmp_path):
    (path := tmp_path / "Zoë 程序.txt").write_bytes(b"old\r\n\x1a")
    with open_shared(path) as file:
        old = path.rename(tmp_path / "backup.tmp")
        path.write_bytes(b"new")
        old.unlink()
        assert file.read() == b"old\r\n\x1a"
    with pytest.raises(FileNotFoundError):
        open_shared(old)


def test_a_path_may_be_longer_than_260_characters(tmp_path):
    (folder := tmp_path.joinpath(*["long name" * 8] * 4)).mkdir(parents=True)
    (folder / "note.txt").write_bytes(b"far down")
    with open_shared(next(resolved(folder).iterdir())) as file:
        assert file.read() == b"far down"


def test_a_file_has_one_path_however_it_is_typed(tmp_path):
    (path := tmp_path / "Lease.pdf").touch()
    typed = tmp_path / "LEASE.PDF"
    assert resolved(typed).name == (path.name if typed.exists() else typed.name)
