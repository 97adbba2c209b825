"""The estimand audit and the tracer: is each claim's interval about the same thing as its test?"""
