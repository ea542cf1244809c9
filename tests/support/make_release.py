"""Keep what the importable induce makes of a few small sites: python -m tests.support.make_release NAME

It writes tests/fixtures/release-NAME, against which tests/test_release_*.py then run every later version.
"""

import json
import os
import re
import shutil
import string
import sys
import tarfile
import tempfile
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

from transformers import BertConfig, BertModel, BertTokenizer

import induce
from tests.support.commands import command
from tests.support.label_studio import Studio, labelling
from tests.support.releases import FIXTURES, NEUTRAL_FOLDER, SITES_ARCHIVE, move_index, read_lines
from tests.support.surface import surface
from tests.support.weights import LAYOUT, WEIGHTS, layout_of, write_weights

DEMO = FIXTURES.parent.parent / "data"
DEMO_PEOPLE = 16
CASES = ["colspan-cells", "image-gallery", "legacy-encoding", "optional-in-cards", "two-row-records"]
SCHEMAS = {"demo": "genealogy", "marriages-apart": "genealogy", "optional-in-cards": "books.xsd"}
PARTIAL_RESULTS = 3
QUERIES = [
    [],
    ["name=walker"],
    ["name~Wolker", "birth.date=1790..1810"],
    ["birth=Wiltshire"],
    ["death.date=1860.."],
    ["children=Eliza", "gender=Female"],
]
BOOKS_SCHEMA = r"""<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" version="1">
  <xs:simpleType name="money">
    <xs:annotation><xs:appinfo>
      <frame kind="number" stands="alone" typical="1">
        <keywords>cost, asking</keywords>
        <value><![CDATA[\$\d[\d,.]*]]></value>
      </frame>
    </xs:appinfo></xs:annotation>
    <xs:restriction base="xs:string"/>
  </xs:simpleType>
  <xs:element name="book">
    <xs:complexType>
      <xs:sequence>
        <xs:element name="title" type="xs:string">
          <xs:annotation><xs:appinfo>
            <frame kind="name" stands="heading"><keywords>work, volume</keywords></frame>
          </xs:appinfo></xs:annotation>
        </xs:element>
        <xs:element name="link" type="xs:string" minOccurs="0"/>
        <xs:element name="price" type="money" minOccurs="0"/>
      </xs:sequence>
    </xs:complexType>
  </xs:element>
</xs:schema>
"""
OCCUPATION_RULE = """<!-- Added by hand: the row headed "Occupation". -->
      <pattern take="first"><regex>>Occupation&lt;/th>(.*?)&lt;/tr></regex><data name="occupation"/></pattern>
"""


def main(name: str) -> None:
    kept = FIXTURES / f"release-{name}"
    if kept.exists():
        sys.exit(f"{kept} exists. A release's files are made once.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "release").resolve()
        for part in ("sites", "wrappers", "records", "formats", "labels"):
            (folder / part).mkdir(parents=True)
        # Relative paths keep the names of this machine's folders out of the files.
        with chdir(folder):
            write_json("surface.json", surface())
            Path("books.xsd").write_text(BOOKS_SCHEMA, "utf-8")
            copy_sites()
            learn_wrappers()
            edit_wrapper()
            write_formats()
            write_index()
            train_model(Path(scratch))
            label_sites(Path(scratch))
            pack_sites()
        shutil.copytree(folder, kept)
    print(f"Wrote {kept} with {Path(induce.__file__).parent}.")


def write_json(path: str, value: object) -> None:
    """With each innermost list or object on one line."""
    text = json.dumps(value, indent=1, ensure_ascii=False)
    text = re.sub(r"[\[{]\n[^\[\]{}]*[\]}]", lambda inner: re.sub(r"\n *", " ", inner[0]), text)
    Path(path).write_text(f"{text}\n", "utf-8")


def copy_sites() -> None:
    for case in CASES:
        shutil.copytree(FIXTURES / "cases" / case, f"sites/{case}")
    truth = (DEMO / "truth.jsonl").read_text("utf-8").splitlines(True)[: DEMO_PEOPLE + 1]
    lines = {json.loads(line)["page"]: line for line in truth}
    labelled = [task["data"]["name"] for task in json.loads((DEMO / "labels.json").read_text("utf-8"))]
    for site in (Path("sites/demo"), Path("sites/marriages-apart")):
        (site / "pages").mkdir(parents=True)
        (site / "truth.jsonl").write_text("".join(truth), "utf-8")
        (site / "examples.jsonl").write_text("".join(lines[page] for page in labelled), "utf-8")
        for page in lines:
            source = (DEMO / "pages" / page).read_text("utf-8")
            (site / "pages" / page).write_text(source if site.name == "demo" else marriages_apart(source), "utf-8")


def marriages_apart(source: str) -> str:
    """The weddings in a table away from the children, which makes a wrapper join two lists on a key."""
    weddings = re.findall(r"<h2>Family with (<a .*?</a>).*\n(?:<p>They married (.*)\.</p>)?", source)
    rows = ""
    for spouse, wedding in weddings:
        date, _, place = f" {wedding}".partition(" at ")
        date = re.sub(r"^ (on|in) ", "", date).strip()
        rows += f'<tr><td class="spouse">{spouse}</td><td class="when">{date}</td><td class="where">{place}</td></tr>\n'
    table = f'<table class="weddings">\n{rows}</table>\n' if rows else ""
    return re.sub(r"<p>They married.*\n", "", source).replace('<table class="facts">', f'{table}<table class="facts">')


def learn_wrappers() -> None:
    for site in sorted(Path("sites").iterdir()):
        wrapper = f"wrappers/{site.name}.patml"
        schema = ["--schema", SCHEMAS[site.name]] if site.name in SCHEMAS else []
        command("learn", site / "pages", "--examples", site / "examples.jsonl", *schema, "-o", wrapper)
        command("extract", wrapper, site / "pages", "--spans", "-o", f"records/{site.name}.jsonl")
    learned = "".join(path.read_text("utf-8") for path in Path("wrappers").iterdir())
    assert "<choice" in learned and " key=" in learned, "Add a site whose wrapper has a choice, or a keyed list."


def edit_wrapper() -> None:
    text = Path("wrappers/demo.patml").read_text("utf-8")
    text, widened = re.subn(r"(<regex>.*)Mother:", r"\1(?:Mother|Mum):", text)
    text, added = re.subn(r'<data name="person".*\n', rf"\g<0>      {OCCUPATION_RULE}", text)
    assert widened == added == 1, "The demo's wrapper has changed its shape, so these edits need to change too."
    Path("edited.patml").write_text(text, "utf-8")
    command("extract", "edited.patml", "sites/demo/pages", "--spans", "-o", "records/edited.jsonl")


def write_formats() -> None:
    for form in ("jsonl", "xml", "csv", "gedcom"):
        command("extract", "wrappers/demo.patml", "sites/demo/pages", "--format", form, "-o", f"formats/demo.{form}")


def write_index() -> None:
    command("index", "sites/demo/pages", "--schema", "genealogy", "--wrappers", "wrappers/demo.patml", "-o", "index.db")
    move_index(Path("index.db"), str(Path.cwd()), NEUTRAL_FOLDER)
    with Path("answers.jsonl").open("w", encoding="utf-8") as file:
        for conditions in QUERIES:
            lines = read_lines(command("search", "index.db", *conditions).stdout)
            print(json.dumps({"conditions": conditions, "lines": lines}), file=file)


def train_model(scratch: Path) -> None:
    """Train on a tiny encoder for the sake of the folder's layout, and record what it finds with drawn weights."""
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *string.punctuation]
    tokens += [f"##{letter}" for letter in letters]
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertTokenizer(vocab={token: at for at, token in enumerate(tokens)}).save_pretrained(scratch / "encoder")
    BertModel(BertConfig.from_dict({"vocab_size": len(tokens), **sizes})).save_pretrained(scratch / "encoder")
    command("train", "sites/demo", "--schema", "genealogy", "--encoder", "../encoder", "--epochs", 1, "-o", "model")
    weights = Path("model", WEIGHTS)
    write_json(LAYOUT, layout_of(weights))
    write_weights(Path(LAYOUT), weights)
    pages = sorted(Path("sites/demo/pages").glob("person-0[1-4].html"))
    command("extract", *pages, "--model", "model", "--spans", "-o", "records/model.jsonl")
    weights.unlink()


def label_sites(scratch: Path) -> None:
    home = Path(os.environ.get("INDUCE_HOME", scratch / "home"))
    words = ["sites/demo/pages", "--schema", "genealogy", "-o", scratch / "server.patml", "--no-browser"]
    with labelling(home, scratch / "log", *words) as studio, patch.dict(os.environ, studio.variables):
        label_site(studio, "demo", scratch, is_partial=False)
        label_site(studio, "optional-in-cards", scratch, is_partial=True)


def label_site(studio: Studio, site: str, scratch: Path, is_partial: bool) -> None:
    """Submit, for the site's labelled pages, what is predicted from its other pages."""
    labels, examples = Path(f"labels/{site}.jsonl"), Path(f"sites/{site}/examples.jsonl")
    names = [line["page"] for line in read_lines(examples.read_text("utf-8"))]
    truth = Path(f"sites/{site}/truth.jsonl").read_text("utf-8").splitlines(True)
    labels.write_text("".join(line for line in truth if json.loads(line)["page"] not in names), "utf-8")
    words = ["label", f"sites/{site}/pages", "--schema", SCHEMAS[site], "-o", scratch / f"{site}.patml", "--once"]
    project = studio.project_in(command(*words, "--examples", labels, *(f"--page={one}" for one in names)).stderr)
    for name, task in studio.tasks(project).items():
        results = task["predictions"][0]["result"]
        if is_partial and name == names[0]:
            choice = {"from_name": "partial", "to_name": "page", "type": "choices"}
            results = [*results[:PARTIAL_RESULTS], choice | {"value": {"choices": ["Some records only"]}}]
        studio.call("POST", f"tasks/{task['id']}/annotations/", {"result": results})
    export = studio.call("GET", f"projects/{project}/export?exportType=JSON")
    # The predictions repeat the annotations, and would double the file.
    for annotation in (one for task in export for one in task["annotations"]):
        annotation["prediction"] = {}
    Path(f"labels/{site}.export.json").write_text(json.dumps(export), "utf-8")
    labels.unlink()
    command(*words, "--examples", labels)


def pack_sites() -> None:
    """The release keeps its own pages, so that the demo site and the cases stay free to change."""

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.mtime = member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    with tarfile.open(SITES_ARCHIVE, "w:xz") as archive:
        for site in sorted(Path("sites").iterdir()):
            archive.add(site, site.name, filter=anonymous)
    shutil.rmtree("sites")


if __name__ == "__main__":
    main(*sys.argv[1:])
