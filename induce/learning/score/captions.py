"""Where the labelled values stand under a caption that names their field, that caption says where the field is."""

from collections.abc import Iterable

from induce.learning.context import Context
from induce.learning.score.names import is_spelling_of, is_wording_of, resemblance
from induce.pages.document import Fragment

_MOSTLY = 0.5


class OwnCaptions:
    """False unless each example's caption names the field, or a group that it is in."""

    def __init__(self, context: Context, paths: tuple[str, ...], examples: Iterable[Fragment]) -> None:
        self.context = context
        names = {name for path in paths for name in path.split(".")}
        keywords = [keyword for name in names for keyword in context.keywords.get(name, ())]

        def names_field(caption: str) -> bool:
            is_keyword = any(is_spelling_of(caption, keyword) for keyword in keywords)
            return is_keyword or any(resemblance(caption, name) >= _MOSTLY for name in names)

        usual = {context.describer.traits(one).caption or "" for one in examples}
        self.keys = usual if all(map(names_field, usual)) else set()
        self.spellings = self.keys.union(*map(context.template.near_spellings, self.keys))

    def __bool__(self) -> bool:
        return bool(self.keys)

    def stand_on_page_of(self, fragment: Fragment) -> bool:
        return any(map(self.context.template.keys_on(fragment.document).__contains__, self.spellings))

    def are_over(self, reading: Fragment) -> bool:
        caption = self.context.describer.traits(reading).caption or ""
        return caption in self.spellings or any(is_wording_of(caption, key) for key in self.keys)
