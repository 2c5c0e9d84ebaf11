"""States what each runtime, NNAPI or LiteRT, can express and which failures its rules allow.

Nothing here runs a model: that is the job of a target.
"""
