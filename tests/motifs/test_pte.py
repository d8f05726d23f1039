from dataclasses import replace

import numpy as np
import pytest
from pyPTE.core.pyPTE import PTE
from scipy.signal import hilbert
from sklearn.metrics import mutual_info_score, roc_auc_score

from walkscope.errors import InputError, LimitError
from walkscope.motifs.flow import estimate_flow
from walkscope.motifs.oscillators import oscillate, simulated_brain
from walkscope.motifs.phases import band_signals, default_epoch, usable_epochs
from walkscope.motifs.pte import SURROGATES, corrected_pte, dpte, paper_pte
from walkscope.motifs.recording import Band, Recording

FAN_OUT = np.array([[0, 1, 1, 1], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]])


def simulated(links, frequency=6, **options):
    return Recording.from_array(oscillate(links, frequency, **options), 128)


def noise(*shape):
    return np.random.default_rng(0).standard_normal(shape)


@pytest.mark.parametrize("seconds", [3, 8, 32])
def test_the_papers_estimator_matches_pypte(seconds):
    epochs = oscillate(FAN_OUT, 6, epochs=2, seconds=seconds).astype(float)
    directions, values = zip(*(PTE(epoch, binning="hillebrand") for epoch in epochs), strict=True)
    phases = np.angle(hilbert(epochs))
    np.testing.assert_allclose(paper_pte(phases).pte, np.mean(values, axis=0), atol=1e-12)
    off_diagonal = ~np.eye(4, dtype=bool)
    np.testing.assert_allclose(dpte(paper_pte(phases[:1]).pte)[off_diagonal], directions[0][off_diagonal])


def test_the_default_is_pooled_information_less_that_of_other_epochs():
    phases = np.angle(hilbert(oscillate(FAN_OUT, 6, epochs=60)))
    found = corrected_pte(phases)
    binned = np.digitize(phases, np.linspace(-np.pi, np.pi, found.bins + 1)[1:-1])
    y, later = binned[:, 1, : -found.delay].ravel(), binned[:, 1, found.delay :].ravel()

    def information(shift):
        x = np.roll(binned[:, 0, : -found.delay], shift, axis=0).ravel()
        return (mutual_info_score(later, x * found.bins + y) - mutual_info_score(later, y)) / np.log(2)

    assert found.bins == 8
    expected = information(0) - np.mean([information(shift) for shift in range(1, SURROGATES + 1)])
    assert found.pte[0, 1] == pytest.approx(expected, abs=0.001)
    assert expected > 0.03


@pytest.mark.parametrize(("band", "frequency", "seed"), [("theta", 6, 0), ("theta", 6, 1), ("alpha2", 11.5, 2)])
def test_true_links_rank_above_absent_ones(band, frequency, seed):
    pairs = ~np.eye(16, dtype=bool)
    links = (np.random.default_rng(seed).random((16, 16)) < 0.08) & pairs
    recording = simulated(links, frequency, seed=seed)
    assert roc_auc_score(links[pairs], estimate_flow(recording, band).pte[pairs]) >= 0.95


def test_the_papers_estimator_ranks_short_epochs_backwards():
    pte = estimate_flow(simulated(FAN_OUT), "theta", estimator="paper").pte
    assert pte[0, 1:].mean() < estimate_flow(simulated(0 * FAN_OUT), "theta", estimator="paper").pte[0, 1:].mean()


def test_the_driver_is_the_source():
    flow = estimate_flow(simulated(FAN_OUT), "theta")
    assert (flow.pte[0, 1:] > flow.noise_floor).all()
    assert (flow.dpte[0, 1:] > 0.8).all()
    assert flow.mean_dpte.argmax() == 0
    network = flow.network()
    assert network.directed
    np.testing.assert_array_equal(network.arcs.toarray(), flow.pte * (flow.pte > flow.noise_floor))


def test_unrelated_channels_exceed_their_surrogates_about_once_in_21():
    recordings = [Recording.from_array(each, 128) for each in noise(40, 12, 4, 384)]
    flows = [estimate_flow(each, "theta", seed=seed) for seed, each in enumerate(recordings)]
    assert sum((flow.pte > flow.noise_floor).any() for flow in flows) <= 5
    assert abs(np.mean([flow.pte for flow in flows])) < 0.001


def test_a_response_locked_to_the_epochs_is_not_flow():
    times = np.arange(384) / 128
    evoked = np.cos(2 * np.pi * (6 * times + np.sin(3 * (times - np.array([[0], [0.08], [0.16]])))))
    flow = estimate_flow(Recording.from_array(evoked + noise(40, 3, 384), 128), "theta")
    assert (flow.verdict.answer, flow.network().n_edges) == (False, 0)


def test_recordings_are_averaged_by_their_epochs_and_short_ones_pooled():
    one, other = simulated(FAN_OUT, epochs=30), simulated(FAN_OUT.T, epochs=15, seed=1)
    for estimator in ("corrected", "paper"):
        flows = [estimate_flow(each, "theta", estimator=estimator).pte for each in (one, other, [one, other])]
        np.testing.assert_allclose(flows[2], (2 * flows[0] + flows[1]) / 3, atol=0.003)
    singles = [Recording.from_array(epoch, 128) for epoch in oscillate(FAN_OUT, 6, epochs=30)]
    np.testing.assert_allclose(estimate_flow(singles, "theta").pte, estimate_flow(one, "theta").pte)


def test_the_seed_decides_whatever_the_threads(monkeypatch):
    recording, runs = simulated(FAN_OUT, epochs=8), []
    for threads in "12":
        monkeypatch.setenv("WALKSCOPE_THREADS", threads)
        runs.append(estimate_flow(recording, "theta").pte)
    np.testing.assert_array_equal(*runs)
    assert not np.array_equal(estimate_flow(recording, "theta", seed=1).pte, runs[0])


def test_the_phase_is_that_of_the_rhythm_in_the_band():
    angle = 2 * np.pi * np.arange(2_560) / 128
    recording = Recording.from_array([np.cos(6 * angle + 1) + 3 * np.cos(20 * angle) + 50], 128)
    phases = np.angle(band_signals(recording, Band.parse("theta"), usable_epochs(recording, 4)[0]))
    assert phases.shape == (5, 1, 512)
    error = np.angle(np.exp(1j * (phases.ravel() - 6 * angle - 1)))
    assert np.abs(error[256:-256]).max() < 0.02


def test_nothing_crosses_a_boundary():
    recording = replace(Recording.from_array(noise(2, 1_500), 128), stretches=np.array([[0, 500], [600, 1_500]]))
    epochs, _ = usable_epochs(recording, 3)
    assert default_epoch([recording]) == 3
    assert epochs.tolist() == [[0, 384], [600, 984], [984, 1_368]]
    before = band_signals(recording, Band.parse("theta"), epochs)
    recording.signals[:, :600] *= -1
    np.testing.assert_array_equal(band_signals(recording, Band.parse("theta"), epochs)[1:], before[1:])


def test_a_short_dropout_costs_only_its_epochs():
    signals = noise(3, 3_840)
    signals[1, 300:1_200] = 0
    assert "flat in them: 2." in estimate_flow(Recording.from_array(signals, 128), "theta").notes[-1]


@pytest.mark.parametrize(
    ("damage", "options", "message"),
    [
        ((np.s_[1], 7), {}, "Channel 'Cz' .* is flat"),
        ((np.s_[2, 256], np.nan), {}, r"Channel 'Pz' .*\(NaN\).* at 2 s"),
        (None, {"band": "40-70"}, "Nyquist rate, 64 Hz"),
        (None, {"band": "8-4"}, "must rise"),
        (None, {"band": "kappa"}, "not a band"),
        (None, {"epoch": 0.2}, "too short for the band theta.* 0.5 s"),
        (None, {"epoch": np.nan}, "too short"),
        (None, {"epoch": 40}, "too short for an epoch of 40 s"),
        (None, {"epoch": 10}, "at least 5 epochs"),
        (None, {"channels": ["Fz", "Oz"]}, "no channel 'Oz'"),
        (None, {"channels": ["Fz"]}, "at least two channels"),
        (None, {"estimator": "best"}, "no estimator"),
    ],
)
def test_each_fault_is_named(damage, options, message):
    signals = noise(3, 3_840)
    if damage:
        signals[damage[0]] = damage[1]
    with pytest.raises(InputError, match=message):
        estimate_flow(Recording.from_array(signals, 128, channels=["Fz", "Cz", "Pz"]), **{"band": "theta"} | options)


def test_too_many_channels_are_refused():
    with pytest.raises(LimitError, match="600 channels"):
        estimate_flow(Recording.from_array(noise(600, 700), 128), "theta")


def test_the_simulated_brain_flows_one_way_in_each_band():
    recording = simulated_brain().recording
    assert recording.positions.shape == (78, 3)
    right = recording.pick(recording.channels[39:])
    for band, sign in (("theta", 1), ("alpha2", -1)):
        flow = estimate_flow(right, band)
        assert sign * np.corrcoef(flow.mean_dpte, right.positions[:, 1])[0, 1] > 0.6
        assert any("Simulated" in note for note in flow.notes)
