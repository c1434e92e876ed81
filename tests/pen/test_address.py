"""The address logic. Only loopback is ever bound; other addresses are plain strings here."""

import stat

import numpy as np
import pytest

from fastsketch import InkError
from fastsketch.cli.draw import announce
from fastsketch.pen.web import guards
from fastsketch.pen.web.address import EVERYWHERE, LOOPBACK, Address, listening, names_for
from fastsketch.pen.web.readouts import extremes

OWN = ["127.0.0.1", "172.17.0.1", "169.254.3.4", "10.1.2.3", "192.168.1.20"]


def test_by_default_only_loopback_names_are_answered_and_nothing_is_shared():
    address = Address(names_for(LOOPBACK, OWN), 8642, "t")
    assert address.hosts == {"127.0.0.1:8642", "localhost:8642"}
    assert address.shared_urls == []


def test_sharing_offers_the_home_network_first():
    address = Address(names_for(EVERYWHERE, OWN), 8642, "t")
    assert address.url() == "http://127.0.0.1:8642/t/"
    assert address.shared_urls == [
        f"http://{ip}:8642/t/" for ip in ("192.168.1.20", "10.1.2.3", "172.17.0.1")
    ]


def test_one_named_address_is_the_only_one_answered():
    assert Address(names_for("10.1.2.3", OWN), 80, "t").hosts == {"10.1.2.3"}
    assert Address(names_for("fd00::2", OWN), 81, "t").url() == "http://[fd00::2]:81/t/"


@pytest.mark.parametrize("host", [LOOPBACK, EVERYWHERE])
def test_a_qr_code_and_a_warning_come_only_with_sharing(host, capsys):
    announce(Address(names_for(host, OWN), 8642, "secret"), open_browser=False)
    printed = capsys.readouterr().out
    assert (
        ("█" in printed)
        == ("not encrypted" in printed)
        == ("192.168.1.20:8642/secret/" in printed)
        == (host == EVERYWHERE)
    )


def test_each_run_has_a_new_token_that_only_its_user_can_read(tmp_path):
    with listening(LOOPBACK, 0, tmp_path) as (_, first):
        assert stat.S_IMODE((tmp_path / "address.json").stat().st_mode) == 0o600
        with listening(LOOPBACK, 0, tmp_path) as (_, beside):
            assert beside.token != first.token
    assert not (tmp_path / "address.json").exists()
    with listening(LOOPBACK, first.port, tmp_path) as (_, later):
        assert later.token != first.token


def test_a_taken_port_is_refused_in_words(tmp_path):
    with (
        listening(LOOPBACK, 0, tmp_path) as (_, first),
        pytest.raises(InkError, match="already in use"),
        listening(LOOPBACK, first.port, tmp_path),
    ):
        pass


def test_the_rate_limit_lets_a_burst_through_and_then_slows_it():
    throttle, rate = guards.Throttle(), guards.MESSAGES_A_SECOND
    delays = [throttle.delay(100, now=50.0) for _ in range(3 * rate)]
    assert max(delays[: rate - 1]) == 0
    assert delays[-1] == pytest.approx(2)
    assert throttle.delay(100, now=60.0) == 0
    assert throttle.delay(2 * rate * guards.BYTES_A_MESSAGE, now=70.0) == pytest.approx(1)


def test_thinning_a_waveform_keeps_its_spikes():
    trace = np.zeros(200_000)
    trace[[777, 123_456]] = 5, -3
    kept = extremes([trace])
    assert len(kept) < 700
    assert {0, 777, 123_456, 199_999} <= set(kept)
