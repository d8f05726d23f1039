import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, ttest_1samp

from walkscope import GraphObject
from walkscope.errors import WalkscopeWarning
from walkscope.motifs.flow import FORMAT, Origin, estimate_flow
from walkscope.motifs.oscillators import oscillate, simulated_brain
from walkscope.motifs.recording import Recording
from walkscope.motifs.reversal import Reversal, leads
from walkscope.readers.recordings.reading import read_recording

CHAIN = np.eye(6, k=1)
MIXING = np.exp(-np.abs(np.subtract.outer(range(6), range(6))))


def flow_of(signals):
    return estimate_flow(Recording.from_array(signals, 128), "theta")


def test_leads_add_up_to_the_lagged_coherences_and_change_sign_when_played_backwards():
    signals = np.random.default_rng(0).normal(size=(32, 3, 50, 2)) @ [1, 1j]
    signals -= signals.mean(axis=0)
    unit = signals / np.linalg.norm(signals, axis=(0, 2))[:, None]
    lagged = np.abs(np.einsum("eit,ejt->ij", unit[..., :-4], unit[..., 4:].conj())) ** 2
    np.testing.assert_allclose(leads(signals, 4).sum(axis=0), lagged - lagged.T, atol=1e-8)
    np.testing.assert_allclose(leads(signals[..., ::-1].conj(), 4), -leads(signals, 4), atol=1e-8)


def test_leading_pairs_are_those_of_scipys_t_test():
    scores = np.triu(np.random.default_rng(0).normal(0.35, size=(40, 9, 9)), 1)
    upper = np.triu_indices(9, 1)
    expected = false_discovery_control(ttest_1samp(scores[:, *upper], 0).pvalue) <= 0.05
    assert 0 < expected.sum() < len(expected)
    np.testing.assert_array_equal(Reversal(scores - scores.swapaxes(1, 2), 0).leading()[upper], expected)


def test_mixing_alone_gives_no_link_and_hides_no_true_one():
    mixed = flow_of(MIXING @ oscillate(0 * CHAIN, 6))
    assert (mixed.pte > mixed.noise_floor).sum() >= 10
    assert (mixed.verdict.answer, mixed.links.sum()) == (False, 0)
    coupled = flow_of(MIXING @ oscillate(CHAIN, 6))
    assert coupled.links[CHAIN > 0].all()
    assert not np.tril(coupled.links).any()


def test_the_direction_turns_with_time():
    recording = replace(Recording.from_array(oscillate(CHAIN, 6), 128), positions=np.outer(range(6), [0, 1, 0.0]))
    assert "from back to front" in estimate_flow(recording, "theta").direction.sentence
    backwards = replace(recording, signals=recording.signals[:, ::-1])
    assert "from front to back" in estimate_flow(backwards, "theta").direction.sentence


def test_copies_of_one_signal_have_no_flow():
    assert flow_of(oscillate(np.zeros((1, 1)), 6) * np.array([[1], [-0.7], [3]])).verdict.answer is False


@pytest.mark.slow
def test_a_recording_without_flow_says_so_in_every_front_end(tmp_path, walkscope):
    np.save(tmp_path / "rest.npy", MIXING @ oscillate(0 * CHAIN, 6, epochs=20))
    assert "No flow is found" in walkscope("recordings", tmp_path / "rest.npy", "--rate", 128, "--band", "theta")
    assert pd.read_csv(io.StringIO(walkscope("export", "rest-theta", "flow"))).empty
    with pytest.warns(WalkscopeWarning, match="No flow is found"):
        assert GraphObject.open("rest-theta").verdict("flow").answer is False


def test_links_of_store_format_1_are_not_judged():
    understood = {"band": "theta 4–8 Hz", "noise_floor": "0.01"}
    origin = Origin.of({"format": FORMAT, "understood": understood, "notes": ["How.", "9 links exceed.", "Left out."]})
    assert (origin.method, origin.notes, origin.noise_floor) == ("How.", ["Left out."], 0.01)
    assert "not tested against the mixing" in origin.doubt


@pytest.mark.slow
def test_the_simulated_brain_keeps_its_links_and_after_mixing_most_of_its_leads():
    brain = simulated_brain()
    recording, true = brain.recording, brain.links["alpha2"]
    assert estimate_flow(recording, "alpha2").links[true > 0].mean() > 0.95
    mixing = np.exp(-np.linalg.norm(recording.positions[:, None] - recording.positions, axis=2) / 15)
    links = estimate_flow(replace(recording, signals=mixing @ recording.signals), "alpha2").links
    assert links[true > true.T].mean() > 0.8
    assert not links[true < true.T].any()


@pytest.mark.slow
def test_the_real_eeg_remixed_from_shuffled_components_has_no_flow(shared):
    recording = read_recording(shared / "brain" / "eeglab_data.set")
    recording = recording.pick(recording.wanted)
    epochs = np.array([recording.signals[:, start:stop] for start, stop in recording.stretches if stop - start == 385])
    axes = np.linalg.eigh(np.cov(np.hstack(epochs)))[1]
    answers = []
    for seed in range(8):
        order = np.random.default_rng(seed).permuted(np.tile(np.arange(len(epochs))[:, None], 30), axis=0)
        remixed = Recording.from_array(axes @ (axes.T @ epochs)[order, np.arange(30)], 128)
        answers.append(estimate_flow(remixed, ("theta", "alpha2")[seed % 2]).verdict.answer)
    assert sum(answers) <= 1
