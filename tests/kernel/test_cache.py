import numpy as np

from critterlab.kernel import Access, NativeKernel, Program, native


def scaled(by):
    row = np.ones((1, 1), np.float32)
    NativeKernel(Program(lambda row: row.write(0, [row[0] * by]), [Access.UPDATE]))(row)
    return row.item()


def test_code_is_reused_only_if_it_is_the_same_and_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("CRITTERLAB_CACHE", str(tmp_path))
    optimise, compiled = native.optimise, []
    monkeypatch.setattr(native, "optimise", lambda *job: compiled.append(1) or optimise(*job))
    assert ([scaled(2), scaled(3), scaled(2)], len(compiled)) == ([2, 3, 2], 2)
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert ([scaled(2), scaled(2)], len(compiled)) == ([2, 2], 3)


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CRITTERLAB_CACHE", str(tmp_path / "file"))
    assert scaled(5) == 5
