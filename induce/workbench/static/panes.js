// The page's source and its rendered copy, with highlights in both.

import {showRecords} from './records.js';
import {COLOURS, colourOf, showOutcome} from './rules.js';
import {$, announce, call, element, on, say, state} from './state.js';

const CHUNK = 2000;
const STYLE = `::highlight(rows) { background-color: #e2ecfb; }
::highlight(picked) { background-color: #2456a6; color: #fff; }
::highlight(received) { background-color: #edf1f7; }
${COLOURS.map((colour, at) => `::highlight(value${at}) { background-color: ${colour}80; }
::highlight(match${at}) { background-color: ${colour}; text-decoration: underline 2px #1f2430; }`).join('\n')}`;
const frame = $('shown');
let chunks = [];
let anchors = new Map();
let loaded = null;
let requests = 0;
let sent = 0;
let running = 0;
let mustReveal = false;
let shownLast = null;
let values = [];

const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE);
document.adoptedStyleSheets = [sheet];

// The source is cut into blocks, of which the browser lays out only those in view.
function showSource(source) {
  chunks = [];
  for (let start = 0; start < source.length;) {
    const lineEnd = source.indexOf('\n', start + CHUNK) + 1;
    const end = lineEnd && lineEnd < start + 2 * CHUNK ? lineEnd : start + 2 * CHUNK;
    chunks.push({start, text: new Text(source.slice(start, end))});
    start = end;
  }
  $('source').replaceChildren(...chunks.map(({text}) => element('div', {}, text)));
}

function sourceRange({span}) {
  const [first, last] = [chunks.findLast(one => one.start <= span[0]), chunks.findLast(one => one.start < span[1])];
  return new StaticRange({
    startContainer: first.text, startOffset: span[0] - first.start, endContainer: last.text, endOffset: span[1] - last.start,
  });
}

export function shownRange({points}) {
  const [first, last] = (points ?? []).map(([anchor]) => anchors.get(anchor));
  if (!first || !last) return null;
  const range = frame.contentDocument.createRange();
  range.setStart(first, Math.min(points[0][1], first.length));
  range.setEnd(last, Math.min(points[1][1], last.length));
  return range;
}

function light(view, rangeOf, outcome) {
  const groups = [['received', outcome.received], [`match${colourOf(state.selected)}`, outcome.matches]];
  for (const at of COLOURS.keys()) groups.splice(1, 0, [`value${at}`, outcome.values.filter(one => colourOf(one.node) === at)]);
  for (const at of COLOURS.keys()) view.CSS.highlights.delete(`match${at}`);
  for (const [name, parts] of groups) view.CSS.highlights.set(name, new view.Highlight(...parts.map(rangeOf).filter(Boolean)));
}

export function mark(name, ranges) {
  const highlight = new frame.contentWindow.Highlight(...ranges.filter(Boolean));
  highlight.priority = name === 'picked' ? 1 : -1;
  frame.contentWindow.CSS.highlights.set(name, highlight);
}

function reveal(part) {
  const {startContainer, startOffset} = sourceRange(part);
  const range = new Range();
  range.setStart(startContainer, startOffset);
  range.setEnd(startContainer, startOffset + 1);
  const pane = $('source').getBoundingClientRect();
  const offset = () => range.getBoundingClientRect().top - pane.top;
  if (offset() < 0 || offset() > pane.height - 30) {
    startContainer.parentElement.scrollIntoView();
    $('source').scrollTop += offset() - pane.height / 3;
  }
  const shown = shownRange(part)?.startContainer.parentElement;
  const top = shown?.getBoundingClientRect().top;
  if (mustReveal !== 'source' && (top < 0 || top > frame.clientHeight - 60)) shown.scrollIntoView({block: 'center', inline: 'nearest'});
}

// Two requests may be under way, so that a runaway expression does not hold up its correction.
function refresh() {
  requests++;
  $('rules').ariaBusy = true;
  send();
}

async function send() {
  if (running >= 2 || loaded !== state.page || sent === requests) return;
  const request = requests;
  sent = request;
  running++;
  let outcome;
  try {
    const form = document.querySelector('[name=form]:checked').value || 'jsonl';
    outcome = await call('view', {nodes: state.nodes, selected: state.selected, page: state.page, form});
  } catch (error) {
    say(error.message, true);
  }
  running--;
  send();
  if (!outcome || request !== requests) return;
  values = outcome.values;
  light(window, sourceRange, outcome);
  light(frame.contentWindow, shownRange, outcome);
  showOutcome(outcome);
  showRecords(outcome);
  const target = outcome.matches[0] ?? outcome.received[0] ?? outcome.values[0];
  if (target && mustReveal) reveal(target);
  mustReveal = false;
  $('rules').ariaBusy = false;
  announce('lit');
}

export async function openPage(name) {
  state.page = $('page').value = name;
  loaded = null;
  requests++;
  $('rules').ariaBusy = true;
  announce('page');
  const query = new URLSearchParams({page: name});
  const [{source}] = await Promise.all([call(`source?${query}`), new Promise(resolve => {
    frame.onload = resolve;
    frame.contentWindow.location.replace(`api/shown?${query}`);
  })]);
  if (state.page !== name) return;
  showSource(source);
  const shown = frame.contentDocument;
  shown.head.append(Object.assign(shown.createElement('style'), {textContent: STYLE}));
  const runs = [...shown.querySelectorAll('*')].filter(one => /^x-\d+$/.test(one.localName) && one.firstChild);
  anchors = new Map(runs.map(one => [Number(one.localName.slice(2)), one.firstChild]));
  loaded = name;
  announce('shown');
  follow();
}

export function selectedRange() {
  const selection = frame.contentDocument.getSelection();
  return selection.isCollapsed ? null : selection.getRangeAt(0).cloneRange();
}

// All of an element's text, if that is one run.
export function rangeOfText(target) {
  const inside = [...anchors.values()].filter(text => target.contains(text));
  if (inside.length !== 1) return null;
  const range = frame.contentDocument.createRange();
  range.selectNodeContents(inside[0]);
  return range;
}

// A range of the rendered page, as its first and last run with an index into each.
export function pointsOf(range) {
  const touched = [...anchors].filter(([, text]) => range.intersectsNode(text));
  if (!touched.length) return null;
  const [[start, first], [end, last]] = [touched[0], touched.at(-1)];
  return {
    start: [start, range.startContainer === first ? range.startOffset : 0],
    end: [end, range.endContainer === last ? range.endOffset : last.length],
  };
}

export function valuesAt(event, isInSource) {
  return values.filter(value => {
    let range = shownRange(value);
    if (isInSource) {
      const {startContainer, startOffset, endContainer, endOffset} = sourceRange(value);
      range = new Range();
      range.setStart(startContainer, startOffset);
      range.setEnd(endContainer, endOffset);
    }
    const {clientX: x, clientY: y} = event;
    return [...range?.getClientRects() ?? []].some(box => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
  });
}

// The page stays where it is while its values are being pointed at.
function follow() {
  mustReveal = $('tree').matches(':hover, :focus-within') || loaded !== shownLast ? 'both' : mustReveal || 'source';
  shownLast = loaded;
  refresh();
}

on('changed', follow);
on('selected', follow);
for (const radio of document.querySelectorAll('[name=form]')) radio.onchange = refresh;
