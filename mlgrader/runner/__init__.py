"""The program inside the sandbox. It runs a student's cells, and then the tests, as it is asked.

`mlgrader.running` is the other end. It also decodes pictures, for `mlgrader.marking.photographs`.
Nothing here imports the rest of `mlgrader`.
"""
