import zipfile

import numpy as np
import pytest

from nnbook import nn
from nnbook.nn.archives import read_archive

USUAL = {
    "seed": 0,
    "activation": nn.tanh,
    "dropout": 0.1,
    "rule": nn.Adam,
    "lr": 0.05,
    "weight_decay": 0.0,
    "noise": 0.1,
    "batch_size": 8,
    "shuffle": None,
    "frozen": False,
    "options": {},
}


def prepare(path, **changes):
    s = USUAL | changes
    rng, data = np.random.default_rng(s["seed"]), np.random.default_rng(9)
    model = nn.Sequential(
        nn.Linear(2, 4, rng),
        s["activation"],
        nn.Dropout(s["dropout"], rng),
        nn.Linear(4, 2, rng),
    )
    model.steps[0].requires_grad_(not s["frozen"])
    shuffle = s["shuffle"] or rng
    optimiser = s["rule"](model.parameters(), s["lr"], weight_decay=s["weight_decay"])
    train = nn.Batches(*nn.circles(32, data, s["noise"]), s["batch_size"], shuffle)
    validation = nn.Batches(*nn.circles(16, data))
    options = {"epochs": 3, "checkpoint": nn.Checkpoint(path, rng, {})} | s["options"]
    parts = model, nn.cross_entropy, optimiser, train, validation
    return model, lambda **more: nn.fit(*parts, **options | more)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"lr": 0.5}, "another learning rate"),
        ({"rule": nn.SGD}, "another optimiser"),
        ({"weight_decay": 0.1}, "another optimiser"),
        ({"seed": 1}, "starting weights"),
        ({"shuffle": np.random.default_rng(5)}, "another seed"),
        ({"frozen": True}, "what is trained"),
        ({"dropout": 0.5}, "dropout"),
        ({"noise": 0.2}, "training data"),
        ({"batch_size": 4}, "batch size"),
        ({"activation": nn.relu}, "another model"),
        ({"options": {"clip": 0.1}}, "clipping"),
        ({"options": {"schedule": nn.linear_decay}}, "schedule"),
        ({"options": {"epochs": 2}}, "more epochs"),
    ],
)
def test_another_run_is_refused_and_nothing_changes(change, named, tmp_path):
    path = tmp_path / "run"
    prepare(path)[1]()
    stored, (model, train) = path.read_bytes(), prepare(path, **change)
    before = model.state_dict()
    with pytest.raises(ValueError, match=named):
        train()
    assert path.read_bytes() == stored
    np.testing.assert_equal(model.state_dict(), before)


def interrupt(history):
    raise KeyboardInterrupt


def test_the_same_objects_go_on_after_an_interrupt_and_for_more_epochs(tmp_path):
    model, train = prepare(str(tmp_path / "broken"))
    assert train(after_epoch=interrupt).epochs == 1
    assert train().epochs == 3
    unbroken, train_unbroken = prepare(tmp_path / "unbroken")
    assert train(epochs=5) == train_unbroken(epochs=5)
    np.testing.assert_equal(model.state_dict(), unbroken.state_dict())


def test_a_file_with_the_stray_array_of_older_numpy_opens(tmp_path):
    header = np.frombuffer(b"{}", np.uint8)
    np.savez(tmp_path / "a.npz", w=np.ones(1), header=header, allow_pickl=False)
    with (
        zipfile.ZipFile(tmp_path / "a.npz") as old,
        zipfile.ZipFile(tmp_path / "b", "w") as new,
    ):
        for name in old.namelist():  # newer NumPy takes the real name for an option
            new.writestr(name.replace("pickl", "pickle"), old.read(name))
    assert list(read_archive(tmp_path / "b")[1]) == ["w"]


def test_an_optimiser_that_could_not_be_resumed_is_told_where_to_keep_its_state(
    tmp_path,
):
    class Counting(nn.SGD):
        count = 0

        def change(self, gradient, memory):
            self.count += 1
            return self.lr * gradient / self.count

    with pytest.raises(TypeError, match="`memory`"):
        prepare(tmp_path / "run", rule=Counting)[1]()
