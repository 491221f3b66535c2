from arena.providers.transport.connections import Connections, proxy_for
from tests.support.model_calls import model


def test_a_proxy_is_used_for_hosted_servers_only(monkeypatch):
    monkeypatch.setenv("https_proxy", "proxy.invalid:3128")
    monkeypatch.setenv("no_proxy", "direct.invalid")
    assert proxy_for(model()) == "http://proxy.invalid:3128"
    assert proxy_for(model(base_url="https://direct.invalid:8443")) is None
    assert proxy_for(model(base_url="https://127.0.0.1:1")) is None


def test_a_connection_serves_one_call_at_a_time_and_one_host():
    pool, here = Connections(), model()
    with pool.borrow(here) as first, pool.borrow(here) as second:
        assert first is not second
    with pool.borrow(model(base_url="https://other.invalid")) as other, pool.borrow(here) as again:
        assert again is first
        assert other not in (first, second)
