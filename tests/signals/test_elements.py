import pytest

from reviewer.sessions.signals.elements import is_generated, name_element


def test_a_test_id_comes_before_an_id_and_that_before_the_role():
    attributes = {"data-testid": "pay", "id": "pay-now", "class": "btn"}
    assert name_element("button", attributes, "Pay").element == '[data-testid="pay"]'
    assert {"#pay-now", 'role=button[name="Pay"]', ".btn"} <= set(
        name_element("button", attributes, "Pay").spellings
    )
    assert name_element("button", {"id": "pay-now"}, "Pay").element == "#pay-now"
    assert name_element("BUTTON", {"id": ":r1:"}, ' Say\n "hi" ').element == r'role=button[name="Say \"hi\""]'
    assert name_element("input", {"id": "a.b"}).element == '[id="a.b"]'


@pytest.mark.parametrize(
    "name", [":r1:", "_r_a_", "mui-12", "ember340", "radix-:r2:", "row-1728391", "a3f9c2e1b7"]
)
def test_generated_ids(name):
    assert is_generated(name)


@pytest.mark.parametrize("name", ["last-name", "id_username", "address2", "step-1", "facade", "user_role_id"])
def test_ids_that_people_write(name):
    assert not is_generated(name)
