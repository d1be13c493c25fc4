import pytest

from lorehooks.base.touches import can_spell, parse_name
from tests.code.sample import SAMPLES

# Declared in the samples without a mark, as they cannot be deleted on their own.
UNMARKED = {
    "c.c": "high cart.other cart.tcp cart.tcp.host point.y node_p node node.id bits.byte state.PAID OTHER",
    "cpp.cpp": "shop.billing.State.Paid",
    "csharp.cs": "Cart.high State.Closed Point.Y",
    "go.go": "high",
    "java.java": "Cart.high Point.y",
    "javascript.js": "high",
    "php.php": "Cart.$high",
    "python.py": "high first",
    "ruby.rb": "Shop.Cart.HIGH Shop.Cart.items= Shop.Cart.owner Shop.Cart.owner= Shop.Point.y",
    "typescript.ts": "Cart.constructor",
}

pytestmark = pytest.mark.parametrize("sample", SAMPLES, ids=repr)


def test_finds_each_declaration_and_nothing_else(sample):
    outline = sample.outline()
    assert not outline.has_error
    assert {name: outline.kind(name) for name in sample.kinds if name in outline.declarations} == sample.kinds
    assert set(outline.declarations) - set(sample.kinds) == set(map(parse_name, UNMARKED.get(sample.path, "").split()))


def test_a_touch_can_name_each_declaration(sample):
    outline = sample.outline()
    for name in outline.declarations:
        assert can_spell(sample.path, name), name
        assert outline.resolve(name) == [name]
        assert any(each[-1] == name[-1] for each in outline.resolve(name[-1:]))
        assert name in outline.enclosing(outline.site(name).line)


def test_a_deleted_declaration_is_not_found_though_its_name_remains(sample):
    for name in sample.kinds:
        text = sample.text(without=name)
        outline = sample.outline(text)
        assert name[-1] in text
        assert not outline.has_error, name
        assert name not in outline.declarations


def test_check_refuses_the_deletion_of_a_function_that_is_still_called(sample, repo):
    name = next(name for name in sample.kinds if name[-1].lower() == "total")
    touch = f"{sample.path}#{'.'.join(name)}"
    repo.write(sample.path, sample.text().encode())
    repo.learn("l-aaaaaa01", touch)
    repo.commit()
    call = {"java": "class U { int u = %s(); }", "go": "var u = %s()", "sh": "%s", "rs": "fn u() { %s(); }"}
    call |= dict.fromkeys(("c", "cpp"), "void u() { %s(); }") | {"cs": "class U { int u = %s(); }"}
    caller = call.get(sample.path.rpartition(".")[2], "%s();") % name[-1]
    repo.write(sample.path, f"{sample.text(without=name)}{caller}\n".encode())
    verdicts = repo.check()["verdicts"]
    assert [(v["touch"], v["state"], v["rule"], v["blocking"]) for v in verdicts] == [
        (touch, "gone", "declaration", True)
    ]


def test_any_prefix_of_a_file_can_be_read(sample):
    """As when a file is saved half written."""
    text, whole = sample.text(), sample.outline()
    for end in range(0, len(text), 7):
        outline = sample.outline(text[:end])
        for name in outline.declarations:
            assert outline.site(name).line <= len(whole.text.split("\n"))
            assert isinstance(outline.body(name).fingerprint, int)
