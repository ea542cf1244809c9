"""A person's sex, from a whole word or from the letters that a site uses."""

from collections.abc import Collection, Iterable

from induce.dates import folded

_WORDS = {
    "M": "male man boy masc masculine masculin homme garçon männlich männl mann knabe junge mannelijk jongen manlik"
    " masculino hombre varón homem maschio maschile uomo masculus manlig pojke mand mandlig dreng mannlig gutt hankøn"
    " karl karlkyns mies mężczyzna męska męski muž mužské mužský muško muški moški мужской муж мужчина чоловік"
    " чоловіча мужчынскі мъж мъжки мушки ♂",
    "F": "female woman girl fem feminine féminin femme fille weiblich weibl frau mädchen vrouw vrouwelijk meisje"
    " vroulik femenino feminino mujer hembra mulher fêmea femmina femminile donna femina kvinna kvinnlig flicka kvinde"
    " kvindelig pige kvinne kvinnelig jente hunkøn kona kvenkyns nainen kobieta żeńska żeński žena ženské ženský"
    " žensko женский жен женщина жінка жіноча жаночы жена женски ♀",
}
_SEXES = {word: sex for sex, words in _WORDS.items() for word in folded(words).split()}
# The male letter, then the female one, the commoner pairs first.
_PAIRS = "mf mv mw mk mn mz hf hm vh мж чж".split()
_PLAIN_LETTERS = {"m": "M", "м": "M"} | dict.fromkeys("fwkж", "F")


def sexes_of(written: Iterable[str], languages: Collection[str] = ()) -> dict[str, str]:
    """M or F for each of a site's spellings that is understood. M is a woman where the other letter is H."""
    plain = {one: folded(one).rstrip(".") for one in written}
    letters = {word for word in plain.values() if len(word) == 1 and word in "".join(_PAIRS)}
    pairs = ["mf", "vm", *_PAIRS] if "es" in languages else _PAIRS
    # A lone N is as likely "not known".
    fitting = (pair for pair in pairs if letters <= set(pair) and letters != {"n"})
    known = _SEXES | (dict(zip(next(fitting, ""), "MF", strict=False)) or _PLAIN_LETTERS)
    return {one: known[word] for one, word in plain.items() if word in known}
