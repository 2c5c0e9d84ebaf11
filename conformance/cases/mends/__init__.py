"""Tells a newcomer how to mend a mistake in a case file. It runs only once a mistake is found.

entries.py goes by what the file has at the mistake's place, operands.py by the operand that breaks
an operation's rule, and names.py knows what other tools call things.
"""
