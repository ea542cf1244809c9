// Correcting by example, and the runner-up rules.

import {selectedPoints, valueAt} from './panes.js';
import {outline, select} from './rules.js';
import {fieldNames} from './schema.js';
import {$, button, call, change, element, fieldOf, find, on, say, state, walk} from './state.js';

const RUNNERS_UP = 3;
let selection = null;
let clicked = null;
let offers = 0;

function showBar() {
  $('hint').hidden = Boolean(selection || clicked);
  $('teach').hidden = !selection;
  $('wrong').hidden = !clicked;
}

function point(event, isInSource) {
  selection = isInSource ? null : selectedPoints();
  const value = selection ? null : valueAt(event, isInSource);
  clicked = value && {field: fieldOf(find(state.nodes, value.node)), span: value.span};
  if (value) {
    const place = find(state.nodes, value.node);
    select((place.above.findLast(node => node.kind === 'pattern') ?? place.node).id, true);
    $('wrong').textContent = `This ${clicked.field} is wrong`;
  }
  if (selection) {
    const ruled = [...walk(state.nodes)].filter(({node}) => node.kind === 'data' && !node.children.length).map(fieldOf);
    const names = [...new Set([...fieldNames(), ...ruled])].filter(Boolean);
    const chosen = selectedField() ?? $('field').value;
    $('field').replaceChildren(...names.map(name => new Option(name, name, false, name === chosen)));
    $('selection').textContent = selection.text.length > 30 ? `${selection.text.slice(0, 29)}…` : selection.text;
  }
  showBar();
}

function selectedField() {
  const current = outline.current;
  const below = [...walk(state.nodes)].filter(({node, above}) => node === current?.node || above.includes(current?.node));
  const value = below.find(({node}) => node.kind === 'data' && !node.children.length);
  return value && fieldOf(value);
}

// Patterns that still wait for their expression cannot run, so they are set aside and put back afterwards.
const isBlank = node => node.kind === 'pattern' && !node.expressions[0].text;

function runnable(nodes) {
  return nodes.filter(node => !isBlank(node))
    .map(node => ({...node, children: runnable(node.children), had: node.children.length}))
    .filter(node => node.children.length || !node.had);
}

function use(rule, corrections) {
  const firstRecord = nodes => [...walk(nodes)].find(({node}) => node.kind === 'data')?.node;
  const own = rule.field.split('.')[0];
  const waiting = (firstRecord(state.nodes)?.children ?? []).filter(node => isBlank(node) && firstRecord([node])?.name !== own);
  change(() => {
    Object.assign(state, {nodes: structuredClone(rule.nodes), corrections});
    firstRecord(state.nodes).children.push(...waiting);
  });
  const place = [...walk(state.nodes)].find(one => one.node.kind === 'data' && fieldOf(one) === rule.field);
  select((place.above.findLast(node => node.kind === 'pattern') ?? place.node).id, true);
  say(`Learned ${rule.field}: found on ${rule.found}.`);
}

async function learn(field, correction) {
  const corrections = correction ? [...state.corrections, {page: state.page, field, ...correction}] : state.corrections;
  const request = {nodes: runnable(state.nodes), record: state.record, field, corrections};
  selection = clicked = null;
  showBar();
  $('shown').contentDocument.getSelection().removeAllRanges();
  say(`Learning ${field}…`);
  const best = await call('learn', request);
  if (correction) use(best, corrections);
  else say('');
  const offer = ++offers;
  const seen = new Set();
  $('others').hidden = false;
  $('others').replaceChildren(element('div', {className: 'line'}, element('strong', {}, `Rules for ${field}, the best first`),
    button('×', () => { $('others').hidden = true; }, {className: 'count', ariaLabel: 'Close'})));
  for (let rank = 0; rank <= RUNNERS_UP && offer === offers; rank++) {
    const rule = rank ? await call('learn', {...request, passed_over: rank}).catch(() => null) : best;
    if (!rule || offer !== offers) break;
    if (seen.has(rule.words)) continue;
    seen.add(rule.words);
    const choose = async () => use(await call('learn', {...request, nodes: runnable(state.nodes), passed_over: rank}), corrections);
    $('others').append(element('div', {className: 'line'}, button('Use', choose),
      element('div', {}, rule.words, element('small', {}, `${rule.found}: ${rule.samples.join(' | ')}`))));
  }
}

$('correct').onsubmit = async event => {
  event.preventDefault();
  await learn($('field').value, await call('span', {page: state.page, ...selection}));
};
$('wrong').onclick = () => learn(clicked.field, {span: clicked.span, is_wrong: true});
$('source').onclick = event => point(event, true);
$('tree-bar').append(button('Other rules', () => (selectedField() ? learn(selectedField()) : say('Select a field first.'))));
on('shown', () => {
  $('shown').contentDocument.addEventListener('mouseup', event => point(event, false));
  selection = clicked = null;
  showBar();
});
