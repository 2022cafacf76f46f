"""The audio players hold the sound that they were given."""

import base64
import io
import re
import wave

import numpy as np
import pytest

from pca_lab.plots import sound


@pytest.fixture
def pages(monkeypatch):
    shown = []
    monkeypatch.setattr(sound, "display", lambda data, raw: shown.append(data["text/html"]))
    return shown


def played(page):
    for data in re.findall(r'base64,([^"]*)', page):
        with wave.open(io.BytesIO(base64.b64decode(data))) as clip:
            samples = np.frombuffer(clip.readframes(clip.getnframes()), np.uint8)
            yield (samples - 128.0) / 127, clip.getframerate()


@pytest.mark.parametrize("rate", [4000, 8000, 16_000, 44_100])
def test_each_column_keeps_its_pitch_and_length_at_one_volume(pages, rate):
    tones = np.sin(2 * np.pi * np.outer(np.arange(rate) / rate, [220, 440]))
    sound.listen(tones * [1e-6, 1e6] + 5, rate, ["low", "high"])
    for (samples, hertz), pitch in zip(played(pages[0]), [220, 440], strict=True):
        assert len(samples) == hertz < 16_000
        assert np.abs(np.fft.rfft(samples)).argmax() == pitch
        assert np.abs(samples).max() == pytest.approx(1, abs=0.03)


def test_silence_stays_silent_and_names_stay_text(pages):
    sound.listen(np.zeros(100), 8000, ['<b>"quiet"'])
    assert not next(played(pages[0]))[0].any()
    assert "<b>" not in pages[0] and '"quiet"' not in pages[0]


@pytest.mark.parametrize("draw", [sound.listen, sound.waveforms])
@pytest.mark.parametrize(
    ("signals", "cause"),
    [(np.ones((2, 50)), "one column for each"), (np.full((50, 2), np.nan), "NaN")],
)
def test_bad_signals_are_refused(draw, signals, cause):
    with pytest.raises(ValueError, match=cause):
        draw(signals, 8000, ["a", "b"])
