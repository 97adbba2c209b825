"""The shop's suite. It is green, and like most suites it checks less than it seems to."""

from playwright.sync_api import expect


def add(page, *names):
    page.goto("/")
    for count, name in enumerate(names, 1):
        page.get_by_role("listitem").filter(has_text=name).get_by_role("button").click()
        expect(page.locator("#count")).to_have_text(f"{count} in cart")


def test_the_shop_has_a_heading(page):
    page.goto("/")
    expect(page.get_by_role("heading", name="Groceries")).to_be_visible()


def test_the_shop_lists_its_products(page):
    page.goto("/")
    expect(page.locator(".name")).to_have_text(["Green tea", "Oat biscuits", "Plum jam"])


def test_a_product_has_a_price(page):
    page.goto("/")
    expect(page.locator(".price").first).to_contain_text("$")


def test_search_finds_jam(page):
    page.goto("/")
    page.get_by_label("Search").fill("jam")
    expect(page.get_by_text("Plum jam")).to_be_visible()


def test_sorting_by_price(page):
    page.goto("/")
    page.get_by_label("Sort by").select_option("price")
    expect(page.locator(".name").first).to_have_text("Oat biscuits")


def test_adding_counts_up(page):
    add(page, "Green tea", "Plum jam")


def test_the_cart_starts_empty(page):
    page.goto("/cart")
    expect(page.locator("#lines tr")).to_have_count(0)


def test_the_cart_link(page):
    page.goto("/help")
    page.get_by_role("link", name="Cart").click()
    expect(page.get_by_role("heading", name="Your cart")).to_be_visible()


def test_the_cart_shows_what_was_added(page):
    add(page, "Plum jam")
    page.goto("/cart")
    expect(page.locator("#lines")).to_contain_text("Plum jam")


def test_the_cart_has_a_total(page):
    add(page, "Green tea", "Plum jam")
    page.goto("/cart")
    expect(page.locator("#total")).to_contain_text("Total")


def test_emptying_the_cart(page):
    add(page, "Green tea")
    page.goto("/cart")
    page.get_by_role("button", name="Empty the cart").click()
    expect(page.locator("#count")).to_have_text("0 in cart")


def test_the_cart_leads_to_checkout(page):
    page.goto("/cart")
    page.get_by_role("link", name="Go to checkout").click()
    expect(page).to_have_url("/checkout")


def test_checkout_needs_a_name(page):
    page.goto("/checkout")
    page.get_by_role("button", name="Place the order").click()
    expect(page.get_by_role("alert")).to_have_text("Give a name.")


def test_placing_an_order(page):
    page.goto("/checkout")
    page.get_by_label("Name").fill("Test Buyer")
    page.get_by_role("button", name="Place the order").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()


def test_an_order_takes_a_note(page):
    page.goto("/checkout")
    page.locator("#name").fill("Test Buyer")
    page.locator("#note").fill("Ring twice")
    page.locator("#order").click()
    expect(page).to_have_url("/thanks")


def test_the_account_link(page):
    page.goto("/help")
    page.get_by_role("link", name="Account").click()
    expect(page.locator("h1")).to_be_visible()


def test_saving_a_town(page):
    page.goto("/account")
    page.locator("#town").fill("Leeds")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved")


def test_help_tells_of_delivery(page):
    page.goto("/help")
    expect(page.locator("#delivery")).to_contain_text("We deliver")


def test_help_answers_a_question(page):
    page.goto("/help")
    page.get_by_text("Can I return jam?").click()
    expect(page.locator("details")).to_have_attribute("open", "")


def test_the_logo_is_there(page):
    page.goto("/help")
    expect(page.get_by_alt_text("Corner Shop")).to_be_visible()


def test_adding_on_a_phone(phone):
    add(phone, "Oat biscuits")
