"""A pytest-playwright suite for Django's admin."""

import os

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {"executable_path": os.environ["BROWSER_PATH"], "args": ["--disable-gpu"]}


@pytest.fixture(scope="session")
def browser_context_args(browser, base_url):
    page = browser.new_page(base_url=base_url)
    page.set_default_timeout(8000)
    page.goto("/admin/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill("plum-tree-7")
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("/admin/")
    return {"base_url": base_url, "storage_state": page.context.storage_state()}


@pytest.fixture(autouse=True)
def patience(page):
    page.set_default_timeout(8000)


def test_the_index_leads_to_the_users(page):
    page.goto("/admin/")
    expect(page.get_by_role("heading", name="Site administration")).to_be_visible()
    page.get_by_role("link", name="Users").click()
    expect(page.locator("#result_list tbody th")).to_have_text(["admin", "ana", "ben"])
    expect(page.locator(".paginator")).to_have_text("3 users")


def test_searching_on_a_phone(page):
    page.set_viewport_size({"width": 400, "height": 700})
    page.goto("/admin/auth/user/")
    page.locator("#searchbar").fill("ana")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#result_list tbody th")).to_have_text(["ana"])
    expect(page.get_by_alt_text("False")).to_be_visible()


def test_adding_a_group(page):
    page.goto("/admin/auth/group/add/")
    page.get_by_label("Name:").fill("Cooks")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#result_list")).to_contain_text("Cooks")


def test_changing_a_user(page):
    page.goto("/admin/auth/user/3/change/")
    page.get_by_label("First name").fill("Benedict")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#result_list")).to_contain_text("Benedict")


def test_deleting_a_group(page):
    page.goto("/admin/auth/group/2/delete/")
    expect(page.get_by_role("heading", name="Summary")).to_be_visible()
    page.get_by_role("button", name="Yes").click()
    expect(page.locator(".messagelist")).to_contain_text("deleted successfully")
    expect(page.locator("#result_list")).not_to_contain_text("Readers")
