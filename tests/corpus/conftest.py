import pytest


@pytest.fixture
def make(tmp_path, monkeypatch):
    """Write {path: text or bytes} into the working folder, which is empty at first."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    return write
