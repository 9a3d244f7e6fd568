"""Runs with fixed windows, and the check that later edges did not reach back into them."""

import random

import pytest
from driver import FIRST_SECOND, QUICK, STEP, arrays, assert_same, cevo, rows_where, write_edges


def run_fixed(folder, name, edges, *options, ranks=1, steps=12):
    source = write_edges(folder / f"{name}.txt", edges)
    windows = ("--window", "30d", "--start", FIRST_SECOND, "--end", FIRST_SECOND + steps * STEP)
    output = folder / f"{name}.h5"
    settings = (*windows, *QUICK, "--method", "fused,mcep,mfpsf", "--keep-embeddings", *options)
    cevo("run", source, "-o", output, *settings, ranks=ranks)
    return output


def step_of(edge):
    return (edge[2] - FIRST_SECOND) // STEP


def scramble_from(edges, cut, seed):
    """Rewires the edges from step `cut` on, with new nodes, and drops a third of them."""
    rng = random.Random(seed)
    later = [edge for edge in edges if step_of(edge) >= cut]
    targets = rng.sample([v for _, v, _ in later], len(later))
    rewired = [
        (u if rng.random() < 0.9 else f"new{u}", v if rng.random() < 0.8 else other, t)
        for (u, v, t), other in zip(later, targets, strict=True)
        if rng.random() < 2 / 3
    ]
    return [edge for edge in edges if step_of(edge) < cut] + rewired


def probabilities_before(output, cut):
    table = arrays(output, "predictions")
    keys = zip(table["method"], table["event"], table["snapshot"], table["community"], strict=True)
    return {key: p for key, p in zip(keys, table["probability"], strict=True) if key[2] < cut}


def assert_past_unmoved(actual, expected, cut):
    for name in ["snapshots", "members", "features", "embeddings"]:
        past = [arrays(output, name) for output in (actual, expected)]
        assert_same(*(rows_where(table, table["snapshot"] < cut) for table in past), 1e-5)
    now, before = probabilities_before(actual, cut), probabilities_before(expected, cut)
    common = now.keys() & before.keys()  # the future decides which events are scored
    assert len(common) > 200
    assert all(now[key] == pytest.approx(before[key], abs=1e-5) for key in common)
