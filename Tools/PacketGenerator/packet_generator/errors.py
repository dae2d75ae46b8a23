class GeneratorError(Exception):
    """Something that the user can put right. The message names the cause, and is all that they are shown."""
