from killing import survive


def test_a_kill_at_any_moment_loses_nothing(models, tmp_path):
    assert survive(tmp_path / "documents", kills=5, seed=1, longest=6).total() == 5
