"""Spectrograms, mel-frequency cepstral coefficients and WAV files."""

import struct

from ._values import Values, array


def wav(v, frames, channels, bits=16, format_tail=b"", extra=b""):
    """A PCM file of noise whose first two 16-bit samples are the extremes. `extra` is a chunk before the data."""

    def chunk(name, body):
        return name + struct.pack("<I", len(body)) + body

    rate, frame_size = v.pick([8000, 16000, 44100]), channels * bits // 8
    data = (b"\x00\x80\xff\x7f" + v.rng.bytes(frames * frame_size))[: frames * frame_size]
    header = chunk(
        b"fmt ", struct.pack("<2H2I2H", 1, channels, rate, rate * frame_size, frame_size, bits) + format_tail
    )
    return chunk(b"RIFF", b"WAVE" + header + (chunk(b"LIST", extra) if extra else b"") + chunk(b"data", data))


def record_features(r, v):
    for samples, channels, window, stride, squared in [
        (v.int(80, 120), 1, 16, 8, False),
        (v.int(80, 120), 2, 32, 16, True),
        (v.int(80, 120), 1, v.int(17, 31), v.int(7, 12), True),  # padded to a power of two
        (v.int(60, 90), 3, 10, 15, False),  # stride longer than the window
        (v.int(560, 600), 1, 400, 160, True),
        (8, 1, 8, 3, False),
        (v.int(5, 15), 2, 16, 4, False),  # too short for one window
    ]:
        attrs = {"window_size": window, "stride": stride, "magnitude_squared": squared}
        r.case("AudioSpectrogram", input=v.uniform([samples, channels], -1, 1), gradient=False, **attrs)
    r.error("AudioSpectrogram", input=v.normal([64]), window_size=16, stride=8)

    for shape, rate, attrs in [
        ([1, 2, 257], 16000, {}),
        ([1, 2, 257], 16000, {"dct_coefficient_count": 40}),
        (
            [2, 2, 129],
            16000,
            {"upper_frequency_limit": 7600.0, "lower_frequency_limit": 80.0, "filterbank_channel_count": 20},
        ),
        (
            [1, v.int(3, 6), 65],
            8000,
            {"upper_frequency_limit": 3800.0, "filterbank_channel_count": 10, "dct_coefficient_count": 5},
        ),
        ([1, 1, 513], 44100, {"filterbank_channel_count": v.int(13, 24), "dct_coefficient_count": v.int(2, 13)}),
        ([1, 0, 257], 16000, {}),
    ]:
        r.case("Mfcc", spectrogram=v.uniform(shape, 0.1, 3) ** 2, sample_rate=rate, gradient=False, **attrs)
    r.case(
        "Mfcc", spectrogram=array([[[0] * 257]]), sample_rate=16000, gradient=False
    )  # silence meets the floor under the logarithm
    r.error("Mfcc", spectrogram=v.uniform([2, 257]), sample_rate=16000)


def record_wav(r, v):
    for channels, options, attrs in [
        (1, {}, {}),
        (2, {}, {}),
        (2, {}, {"desired_channels": 1}),
        (1, {}, {"desired_channels": 2}),
        (1, {}, {"desired_samples": 5}),
        (2, {}, {"desired_channels": 3, "desired_samples": 50}),
        (1, {"format_tail": b"\0\0"}, {}),
        (2, {"extra": b"INFO"}, {}),
    ]:
        r.case("DecodeWav", contents=wav(v, v.int(10, 40), channels, **options), **attrs)
    r.error("DecodeWav", contents=wav(v, 8, 1, bits=8))
    r.error("DecodeWav", contents=b"a file name, not its contents.wav")

    for shape, peak in [
        ([v.int(10, 40), 1], 1),
        ([v.int(10, 20), 2], 1),
        ([16, 1], 2),
        ([4, 3], 0.01),
    ]:  # samples beyond 1 are clamped
        r.case("EncodeWav", audio=v.uniform(shape, -peak, peak), sample_rate=v.pick([8000, 16000, 44100]))
    r.error("EncodeWav", audio=v.uniform([8]), sample_rate=16000)


def record(r):
    v = Values(r.rng)
    record_features(r, v)
    record_wav(r, v)
