"""How personas read a want."""

import pytest

from reviewer.sessions.walk.vocabulary import first_word, pictured, plainly, proper_names, words


@pytest.mark.parametrize(
    ("want", "verb"),
    [
        ("Log a meal", "add"),
        ("Write a post about bees", "add"),
        ("Report that the tap drips", "add"),
        ("Break off a step called 'Buy toner'", "add"),
        ("Make the page private", "change"),
        ("The tea cost 4, so correct the price", "change"),
        ("Call the boat 'Petrel'", "rename"),
        ("Put the page in the bin", "delete"),
        ("Make a copy of the page", "copy"),
        ("Check whether it rains", "see"),
        ("Find a boat", "find"),
    ],
)
def test_a_want_begins_with_the_verb_that_a_button_would_have(want, verb):
    assert first_word(plainly(want)) == words(verb)


@pytest.mark.parametrize(("want", "meaning"), [("Log in", "login"), ("Log off", "logout")])
def test_logging_in_or_out_adds_nothing(want, meaning):
    assert words(plainly(want)) == {meaning}


@pytest.mark.parametrize(
    ("want", "names"),
    [
        ("Get rid of Ben's account", "Ben"),
        ("Rename the Readers group to 'Guests'", "Readers"),
        ("Set my zone to Europe/Lisbon", ""),
        ("Add a line saying 'Water it well'", ""),
    ],
)
def test_a_name_picks_out_a_thing_and_a_new_value_does_not(want, names):
    assert proper_names(want) == words(names)


@pytest.mark.parametrize(
    ("icon", "meaning"),
    [("plus-circle", "add"), ("ellipsis-v", "menu"), ("MoreVert", "menu"), ("trash", "delete")],
)
def test_an_icon_stands_for_a_word(icon, meaning):
    assert pictured(icon) == words(meaning)
