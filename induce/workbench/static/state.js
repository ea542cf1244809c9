// What is being edited, its history, and the calls to the server.

export const state = {
  nodes: [], record: null, profile: '', corrections: [], renamings: [], opened: null,
  selected: 0, selectedField: 0, page: '', tab: 'rules',
};
export const events = new EventTarget();
export const past = [];
export const future = [];
let lastKey = null;
let lastId = 0;
let turn = Promise.resolve();

export const $ = id => document.getElementById(id);
export const announce = name => events.dispatchEvent(new Event(name));
export const on = (name, listener) => events.addEventListener(name, listener);

export function newId() {
  lastId = Math.max(lastId, ...[...walk([...state.nodes, state.record])].map(({node}) => node.id)) + 1;
  return lastId;
}

// Text is only ever appended as text, so nothing from a page becomes markup.
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(child => child || child === 0));
  return made;
}

export const button = (text, onclick, more = {}) => element('button', {type: 'button', onclick, ...more}, text);

export function say(text, isError = false) {
  Object.assign($('status'), {textContent: text, className: isError ? 'error' : ''});
}

export async function call(route, body) {
  const options = body && {method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)};
  const response = await fetch(`api/${route}`, options).catch(() => {
    throw new Error('The workbench has stopped. Start it again on the same port, and your edits will still be here.');
  });
  const answer = await response.json().catch(() => ({error: 'The workbench failed at that. Its terminal says why.'}));
  if (!response.ok) throw Object.assign(new Error(answer.error), {status: response.status});
  return answer;
}

export function snapshot() {
  const {nodes, record, profile, corrections, renamings} = state;
  return JSON.stringify({nodes, record, profile, corrections, renamings});
}

// A copy, so that it stays as it was sent.
export const draft = () => ({...JSON.parse(snapshot()), opened: state.opened});

// Work that the server does on the tree waits for the work before it. A failure that nobody awaits is still shown.
export async function inTurn(work) {
  const done = turn.then(work);
  turn = done.catch(() => {});
  return await done;
}

// The server's changes to the tree that was sent, joined with whatever has been edited here since.
export async function withEditsSince(sent, answered) {
  let [base, merged] = [sent, {nodes: answered, conflicts: []}];
  while (JSON.stringify(state.nodes) !== JSON.stringify(base)) {
    const mine = structuredClone(state.nodes);
    const {nodes, conflicts} = await call('merge', {base, mine, theirs: merged.nodes});
    [base, merged] = [mine, {nodes, conflicts: [...merged.conflicts, ...conflicts]}];
  }
  return {...merged, wasEdited: base !== sent};
}

export function redraw() {
  lastKey = null;
  announce('rebuilt');
  announce('changed');
}

// Keystrokes in one box share a key, and are undone together. They leave the boxes in place.
export function change(edit, key = null) {
  if (!key || key !== lastKey) past.push(snapshot());
  lastKey = key;
  future.length = 0;
  edit();
  if (!key) announce('rebuilt');
  announce('changed');
}

export function travel(from, to) {
  if (!from.length) return;
  to.push(snapshot());
  Object.assign(state, JSON.parse(from.pop()));
  redraw();
}

// Each node with the list that holds it and the nodes above it.
export function* walk(nodes, above = []) {
  for (const node of nodes) {
    yield {node, siblings: nodes, above};
    yield* walk(node.children, [...above, node]);
  }
}

export const find = (nodes, id) => [...walk(nodes)].find(({node}) => node.id === id);
export const fieldOf = ({node, above}) => [...above, node].filter(one => one.kind === 'data').slice(1).map(one => one.name).join('.');
