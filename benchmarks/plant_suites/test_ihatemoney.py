"""A Selenium suite for I Hate Money."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.expected_conditions import element_to_be_clickable, staleness_of
from selenium.webdriver.support.wait import WebDriverWait

APP = "http://localhost:8610"


def find(browser, selector):
    return WebDriverWait(browser, 8, 0.1).until(element_to_be_clickable((By.CSS_SELECTOR, selector)))


def follow(browser, selector):
    control = find(browser, selector)
    control.click()
    WebDriverWait(browser, 8, 0.1, [Exception]).until(staleness_of(control))


def texts(browser, selector):
    return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium-headless-shell")
    options.add_argument("--no-sandbox")
    options.add_argument("--disable-gpu")
    options.add_argument("--window-size=1280,900")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.get(f"{APP}/authenticate")
        find(driver, "#id").send_keys("flat")
        find(driver, "#password").send_keys("plum-tree-7")
        follow(driver, "form[method=POST] button, form[method=POST] input[type=submit]")
        yield driver


def test_the_bills_are_listed(browser):
    browser.get(f"{APP}/flat/")
    assert len(texts(browser, "#bill_table tbody tr")) == 2
    assert "Groceries" in texts(browser, "#bill_table td")


def test_the_balances(browser):
    browser.get(f"{APP}/flat/")
    assert texts(browser, "td.balance-value") == ["+40.00", "-20.00", "-20.00"]


def test_settling(browser):
    browser.get(f"{APP}/flat/")
    follow(browser, "a[href='/flat/settle_bills']")
    assert texts(browser, "#bill_table tbody td:nth-child(2)") == ["Ana", "Ana"]
    assert texts(browser, "#bill_table tbody td:nth-child(3)") == ["20.00", "20.00"]


def test_the_statistics(browser):
    browser.get(f"{APP}/flat/settle_bills")
    follow(browser, "a[href='/flat/statistics']")
    assert "60.00" in texts(browser, "#bill_table td")
    assert "Expenses by month" in texts(browser, "h2")


def test_adding_a_bill(browser):
    browser.get(f"{APP}/flat/add")
    find(browser, "#what").send_keys("Soap")
    find(browser, "#amount").send_keys("9")
    follow(browser, "form.form-horizontal .actions #submit")
    assert "Soap" in texts(browser, "#bill_table td")
    assert "9.00" in texts(browser, "#bill_table td span")


def test_editing_a_bill(browser):
    browser.get(f"{APP}/flat/edit/2")
    find(browser, "#what").send_keys(" and phone")
    follow(browser, "form.form-horizontal .actions #submit")
    assert "Internet and phone" in texts(browser, "#bill_table td")


def test_adding_a_member(browser):
    browser.get(f"{APP}/flat/")
    find(browser, "#add-member-form #name").send_keys("Dev")
    follow(browser, "#add-member-form button")
    assert "Dev" in texts(browser, ".balance-name")
