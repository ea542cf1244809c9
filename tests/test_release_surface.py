"""Every call and command line that a release accepted is still accepted."""

from conftest import FIXTURES

from tests.support.surface import surface


def test_there_is_a_release_to_compare_with():
    assert list(FIXTURES.glob("release-*/surface.json"))


def test_the_names_and_their_parameters(release):
    then, now = release.parsed("surface.json")["names"], surface()["names"]
    assert then.keys() - now.keys() == set()
    for name, old in then.items():
        if old is None:
            continue
        positions = [[one["name"] for one in some if one["positional"]] for some in (old, now[name])]
        required = [{one["name"] for one in some if one["required"]} for some in (old, now[name])]
        assert {one["name"] for one in old} <= {one["name"] for one in now[name]}, name
        assert positions[1][: len(positions[0])] == positions[0], name
        assert required[1] <= required[0], name


def test_the_commands_and_their_arguments(release):
    then, now = release.parsed("surface.json")["commands"], surface()["commands"]
    assert then.keys() - now.keys() == set()
    for name, old in then.items():
        count, arguments = len(old["arguments"]), now[name]["arguments"]
        for before, after in zip(old["arguments"], arguments[:count], strict=True):
            assert after["required"] <= before["required"] and after["repeats"] >= before["repeats"], (name, before)
        assert not any(one["required"] for one in arguments[count:]), name


def test_the_options(release):
    now = surface()["commands"]
    for name, old in release.parsed("surface.json")["commands"].items():
        options = [old["options"], now[name]["options"]]
        assert options[0].keys() - options[1].keys() == set(), name
        required = [{flag for flag, one in some.items() if one["required"]} for some in options]
        assert required[1] <= required[0], name
        for flag, before in options[0].items():
            after = options[1][flag]
            assert after["takes_value"] == before["takes_value"] and after["repeats"] >= before["repeats"], (name, flag)
            assert not after["choices"] or set(before["choices"] or ["anything"]) <= set(after["choices"]), (name, flag)
