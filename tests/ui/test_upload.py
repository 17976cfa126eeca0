from ridge_explorer import limits
from ridge_explorer.ui.upload import Upload


def send(upload, *chunks):
    upload._handle_msg({"status": "initializing"})
    for name, number, data in chunks:
        upload._handle_msg({"status": "upload_event", "name": name, "chunk": number, "data": data})
    assert upload.css_classes == ["receiving"]
    upload._handle_msg({"status": "finished"})
    assert upload.css_classes == []


def test_the_server_joins_chunks_and_enforces_the_size_itself(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5)
    upload = Upload((received := []).append)
    send(upload, ("a", 1, b"123"), ("a", 2, b"456"))
    send(upload, ("a", 1, b"12"), ("a", 2, b"3"), ("b", 1, b"4"))
    assert received == [[("a", b"123"), ("b", b"4")]]
