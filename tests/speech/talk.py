import numpy as np


def chirps(seconds, rate, top=3000):
    """Three syllables a second, from 1.5 kHz up to `top`."""
    times = np.arange(round(seconds * rate)) / rate
    tones = sum(np.sin(2 * np.pi * hz * times) for hz in np.linspace(1500, top, 6))
    return 0.04 * tones * np.sin(3 * np.pi * times) ** 2


def babble(seconds, rate):
    """Vowels whose pitch and formant never rest: enough like speech for the shipped network."""
    times = np.arange(round(seconds * rate)) / rate
    hz = 150 * np.exp(0.2 * np.sin(9 * times) + 0.1 * np.sin(23 * times))
    numbers = np.arange(1, 30)[:, None]
    formants = 550 + 200 * np.sin(14 * times), 1600 + 500 * np.sin(11 * times)
    gains = sum(1 / (1 + ((numbers * hz - each) / 150) ** 2) for each in formants) + 0.1
    vowels = (gains / numbers * np.sin(2 * np.pi * numbers * hz.cumsum() / rate)).sum(axis=0)
    return 0.3 * vowels * np.maximum(np.sin(22 * times + 2 * np.sin(5 * times)) + 0.4, 0) ** 0.7


def tune(seconds, rate):
    """Two notes a second, around middle C."""
    times = np.arange(round(seconds * rate)) / rate
    hz = np.array([262, 330, 392, 294])[(2 * times).astype(int) % 4]
    return 0.1 * np.sin(2 * np.pi * hz.cumsum() / rate)


def clarity(wanted, found):
    return 10 * np.log10(np.sum(wanted**2) / (np.sum((found - wanted) ** 2) + 1e-20))
