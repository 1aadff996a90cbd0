"""Spring Retry's template. Its `execute` is final, and a real one simply runs the callback."""

from branchlight.solve.values.recipes.model import Library, recipe

_TEMPLATE = "org.springframework.retry.support.RetryTemplate"

LIBRARY = Library({_TEMPLATE: [recipe(f"{_TEMPLATE}()")]}, readings={_TEMPLATE: []})
