<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="2" time="0.134" timestamp="2026-12-31T03:00:01.445653+00:00"><testcase classname="test_cart" name="test_total" time="0.001"><failure message="assert 4 == 7&#10; +  where 4 = total([3, 4])">def test_total():
&gt;       assert total([3, 4]) == 7
E       assert 4 == 7
E        +  where 4 = total([3, 4])

test_cart.py:5: AssertionError</failure></testcase><testcase classname="test_cart" name="test_postage" time="0.000" /></testsuite></testsuites>
