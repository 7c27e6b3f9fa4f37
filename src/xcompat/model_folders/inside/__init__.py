"""The program that runs in an environment, and reports what its libraries see in a folder.

It is sent as text. It runs on Python 3.7, and imports only the standard library, torch and the libraries that
it asks. It judges nothing: `compare/` does. `views.py` describes its reports.
"""
