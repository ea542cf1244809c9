// The pattern editor's tree.

import {Outline, checkbox, menu, textBox} from './outline.js';
import {$, announce, button, change, element, fieldOf, newId, on, state, walk} from './state.js';

export const COLOURS = ['#ffd98a', '#a9dcf5', '#bfe8b0', '#f8c0d4', '#d8c8f7', '#ffc4a3', '#a8e6dc', '#e6e79a'];
const UNITS = {regex: 'regex', element: 'element', row: 'row', column: 'column', cell: 'cell', json: 'JSON'};
const TAKES = {first: 'first', all: 'all', carry: 'carry'};
const TYPES = {'': 'text', decimal: 'decimal', integer: 'integer', day: 'day', address: 'address', number: 'number as text', date: 'day, month or year'};
const MARKS = {'': 'mark not stated', '.': '1,234.5', ',': '1.234,5'};
const ORDERS = {'': 'order not stated', dmy: 'day first', mdy: 'month first'};
const FORMATS = {decimal: MARKS, integer: MARKS, number: {...MARKS, '': '1,234.5 by default'}, day: ORDERS, date: ORDERS};
let colours = new Map();

export const colourOf = id => colours.get(id) ?? 0;
export const pattern = children => ({id: newId(), kind: 'pattern', first: true, expressions: [{text: ''}], children});
export const data = (name, children = []) => ({id: newId(), kind: 'data', name, children});

// A pattern has the colour of the first value that it leads to.
function paint() {
  const places = [...walk(state.nodes)];
  const isValue = ({node}) => node.kind === 'data' && ![...walk(node.children)].some(one => one.node.kind === 'data');
  const values = places.filter(isValue);
  const fields = [...new Set(values.map(fieldOf))];
  colours = new Map(places.map(({node, above}) => {
    const value = values.find(one => one.node === node || one.above.includes(node) || above.includes(one.node));
    return [node.id, value ? fields.indexOf(fieldOf(value)) % COLOURS.length : 0];
  }));
  for (const [id, colour] of colours) outline.rowOf(id)?.style.setProperty('--colour', COLOURS[colour]);
}

// A learned comment describes the rule as it was learned. A person's own stays.
function retyped(node, set) {
  return value => {
    set(value);
    node.comments = (node.comments ?? []).filter(comment => !/\. Found on \d+ of \d+ pages/.test(comment));
    if (!node.comments.length) outline.rowOf(node.id).querySelector('.note')?.remove();
  };
}

function noteOf(node) {
  const note = element('div', {className: 'note', contentEditable: 'plaintext-only', title: 'The comment'}, node.comments.join(' '));
  note.oninput = () => change(() => { node.comments = [note.textContent.trim()].filter(Boolean); }, `note ${node.id}`);
  return note;
}

function content(node) {
  const count = element('span', {className: 'count', title: 'Found on this page'});
  const note = node.comments?.length > 0 && noteOf(node);
  const line = (...parts) => element('div', {className: 'line'}, ...parts);
  const error = element('div', {className: 'error'});
  if (node.kind === 'choice') return [line('The first of these that finds a value', count), error];
  if (node.kind === 'data') {
    return [note, line(
      textBox('input', 'name', 'Field name', node.name, value => { node.name = value; }, `name ${node.id}`),
      checkbox('list', node.repeats === true, value => { node.repeats = value || null; }, 'detail'),
      checkbox('attribute', node.attribute, value => { node.attribute = value; }, 'detail'),
      menu('Type', TYPES, node.type ?? '', value => Object.assign(node, {type: value || null, format: null}), node.type ? '' : 'detail'),
      FORMATS[node.type] && menu('Format', FORMATS[node.type], node.format ?? '', value => { node.format = value; }, 'detail'),
      count,
    ), error];
  }
  const box = (label, one, at) => textBox(
    'textarea', 'expression', label, one.text, retyped(node, value => { one.text = value; }), `${label} ${at} ${node.id}`,
  );
  const [first, ...others] = node.expressions.map((one, at) => [
    menu('Unit', UNITS, one.unit ?? 'regex', retyped(node, value => { one.unit = value; })), box('Expression', one, at),
  ]);
  const take = node.carry ? 'carry' : node.first ? 'first' : 'all';
  const setTake = retyped(node, value => Object.assign(node, {first: value !== 'all', carry: value === 'carry'}));
  const remover = (list, at) => button('×', () => change(retyped(node, () => list.splice(at, 1))));
  return [
    line(...first, menu('Take', TAKES, take, setTake, take === 'first' ? 'detail' : ''), count),
    ...others.map((parts, at) => line('or', ...parts, remover(node.expressions, at + 1))),
    ...(node.exceptions ?? []).map((one, at) => line('except', box('Exception', one, at), remover(node.exceptions, at))),
    note,
    error,
  ];
}

export function select(id, reveal = false) {
  if (reveal) outline.rowOf(id)?.scrollIntoView({block: 'center'});
  const isNew = state.selected !== id;
  state.selected = id;
  announce('chosen');
  if (!isNew) return;
  outline.showSelection();
  announce('selected');
}

// The rule of a field is the last pattern above it.
export function selectRuleOf(place) {
  if (place) select((place.above.findLast(node => node.kind === 'pattern') ?? place.node).id, true);
}

export const placeOf = field => [...walk(state.nodes)].find(one => one.node.kind === 'data' && fieldOf(one) === field);

export const outline = new Outline($('tree'), {roots: () => state.nodes, selected: () => state.selected, select, content});

export function showOutcome({errors, counts}) {
  $('tree-error').textContent = state.nodes.length ? errors[0] ?? '' : '';
  for (const {node} of walk(state.nodes)) {
    const row = outline.rowOf(node.id);
    row.querySelector('.error').textContent = errors[node.id] ?? '';
    row.querySelector('.count').textContent = counts[node.id] ?? (node.kind === 'pattern' ? 0 : '');
  }
}

const addInside = make => () => outline.add(make(), outline.current?.node.children ?? state.nodes);

$('tree-bar').append(
  button('+ Pattern', addInside(() => pattern([])), {title: 'Add a pattern inside the selected row'}),
  button('+ Data', addInside(() => data('field')), {title: 'Add a field inside the selected row'}),
  button('+ Choice', addInside(() => ({id: newId(), kind: 'choice', children: []}))),
  button('+ Or', () => {
    const node = outline.current?.node;
    if (node?.kind === 'pattern') change(() => node.expressions.push({text: ''}));
  }, {title: 'Add an expression to try when the others do not match'}),
  button('+ Except', () => {
    const node = outline.current?.node;
    if (node?.kind === 'pattern') change(() => { node.exceptions = [...node.exceptions ?? [], {text: ''}]; });
  }, {title: 'Drop the parts in which an expression matches'}),
  ...outline.buttons(),
);
on('rebuilt', () => outline.render());
on('changed', paint);
