const POLL_MILLISECONDS = 500;
const drawn = new Map();

/** Strings become text nodes, so nothing from a page is ever read as markup. */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.flat().filter(Boolean));
  return made;
}

const link = (text, href) => Object.assign(element("a", "", text), { href, target: "_top" });
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const warnings = (messages) => messages.map((message) => element("p", "warning", message));

function fields(group, prefix = "") {
  return Object.entries(group).flatMap(([name, value]) => {
    if (typeof value === "object" && !Array.isArray(value)) return fields(value, `${prefix}${name}.`);
    const shown = [value].flat().map((one) => (typeof one === "string" ? element("div", "", one) : item(one)));
    return [element("dt", "", prefix + name), element("dd", "", shown)];
  });
}

const item = (group) => element("dl", "item", fields(group));

function advice({ learning, enough, labelled, expected, remarks, wrapper, isGone }) {
  if (isGone) return warnings(["induce has stopped. What you submit is kept, and learned on its next run."]);
  if (learning) return [element("p", "state", "Learning from your labels…")];
  const state = enough
    ? element("p", "state enough", "You can stop: more labels are unlikely to help.")
    : element("p", "state", labelled ? "Go on: more labels may help." : "Label this page, then submit it.");
  const share = `Expected: ${Math.min(99, Math.floor(100 * expected))}% of the other pages' records are right.`;
  return [
    state,
    wrapper && element("p", "", `${counted(labelled, "page")} labelled. `, expected !== null && share),
    enough && element("p", "", `The wrapper is ${wrapper}. Close this tab, and end induce with Ctrl+C.`),
    ...warnings(remarks),
  ];
}

function openPage({ open, next }) {
  if (!open) return [];
  if (open.outdated) {
    return [element("h2", "", "This page"), element("p", "state", link("Show the newer predictions", open.link))];
  }
  return [
    element("h2", "", `This page: ${counted(open.records.length, "record")}`),
    open.waiting
      ? element("p", "quiet", "Your marks show here within a few seconds.")
      : element("p", "state", link("Go to the next page", next)),
    ...warnings(open.warnings),
    ...open.records.map(item),
  ];
}

function lastSubmit({ last }) {
  if (!last) return [];
  return [
    element("h2", "", `Last submit: ${counted(last.records.length, "record")}`),
    element("p", "", `${last.page} `, link("Correct it", last.link)),
    ...warnings(last.warnings),
    ...last.records.map(item),
  ];
}

/** A section that has not changed keeps its scroll position, and its links stay under the pointer. */
function draw(id, children) {
  const content = element("div", "", children);
  if (drawn.get(id) === content.innerHTML) return;
  drawn.set(id, content.innerHTML);
  document.getElementById(id).replaceChildren(...content.childNodes);
}

async function refresh() {
  const status = await fetch(`status${location.search}`)
    .then((answer) => answer.json())
    .catch(() => ({ isGone: true }));
  draw("advice", advice(status));
  draw("open", openPage(status));
  draw("last", lastSubmit(status));
  setTimeout(refresh, POLL_MILLISECONDS);
}

refresh();
