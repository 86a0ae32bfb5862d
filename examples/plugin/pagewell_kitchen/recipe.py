"""An extractor: takes the recipe card, and leaves the life story above it."""

from pagewell import Extraction, Page, hookimpl


@hookimpl
def extract(page: Page) -> Extraction | None:
    cards = page.tree.cssselect('[itemtype$="schema.org/Recipe"]')
    if not cards:
        return None
    ingredients = cards[0].cssselect('[itemprop="recipeIngredient"]')
    return Extraction(cards, metadata={"ingredients": len(ingredients)})
