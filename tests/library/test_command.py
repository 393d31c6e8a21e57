import pytest

from nnagents import Patterns, classic, load
from nnagents.cli import main
from nnagents.library import CLASSICS, module_of

pytestmark = pytest.mark.slow


def test_the_command_lists_every_classic_with_its_source(capsys):
    assert not main(["library"])
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines] == list(CLASSICS) and all(line.endswith((")", ").")) for line in lines)


def test_the_command_prints_a_finding_and_replaces_no_picture_but_its_own(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert not main(["library", "blocking"]) and not main(["library", "blocking", "--seeds", "3"])
    assert "3 of 3 seeds: B follows the closed form" in capsys.readouterr().out
    assert (tmp_path / "blocking.png").read_bytes().startswith(b"\x89PNG")
    (tmp_path / "oja.png").write_text("mine")
    assert main(["library", "oja"]) and main(["library", "hopfeld"])
    assert (tmp_path / "oja.png").read_text() == "mine" and "Did you mean 'hopfield'" in capsys.readouterr().err


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_explains_itself_and_its_model_goes_on_after_a_save(name, tmp_path):
    module = module_of(name)
    assert all(heading in module.__doc__ for heading in ("What it is", "Things to notice", "Things to try"))
    model = classic(name, random_seed=1)
    model.step()
    model.save(tmp_path / "run.json")
    again = load(
        tmp_path / "run.json", **({"rule": module.RULE} if hasattr(module, "RULE") else {}), **own_wiring(model)
    )
    model.step(), again.step()
    assert again.epoch == 2 and again.weights().equals(model.weights())


def own_wiring(model):
    return {"wiring": model.network.wiring} if model.network.blueprint.own_classes else {}


def test_a_classic_takes_another_task():
    assert classic("oja", target_function=Patterns([[1, 2]], name="mine")).target_function == "mine"
