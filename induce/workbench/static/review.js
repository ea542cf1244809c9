// The doubted cells, and the table of fields by pages.

import {openPage} from './panes.js';
import {placeOf, select} from './rules.js';
import {$, announce, call, draft, element, inTurn, on, state} from './state.js';

export let order = [];
let requests = 0;

function open(page, field) {
  state.tab = 'rules';
  announce('tab');
  const place = placeOf(field);
  if (place) select(place.node.id, true);
  return openPage(page);
}

function markCurrent() {
  $('review').querySelector('.current')?.classList.remove('current');
  const row = $('review').querySelectorAll('.values tr')[order.indexOf(state.page) + 1];
  row?.classList.add('current');
  row?.scrollIntoView({block: 'nearest'});
}

function listOf(doubts) {
  const row = ({page, field, values, reason}) => element(
    'tr', {onclick: () => open(page, field)},
    [page, field === '*' ? 'whole page' : field, values.join(' | '), reason].map(text => element('td', {}, text)),
  );
  const head = element('tr', {}, ['page', 'field', 'value', 'why it is doubted'].map(name => element('th', {}, name)));
  const title = doubts.length ? `Doubted: ${doubts.length}, the likeliest faults first` : 'Nothing is doubted';
  return element(
    'section', {className: 'doubts'}, element('h2', {}, title),
    doubts.length ? element('div', {className: 'scroll'}, element('table', {}, head, doubts.map(row))) : [],
  );
}

async function show() {
  if (state.tab !== 'review') return;
  $('review').replaceChildren('Running the rules…');
  const request = ++requests;
  await inTurn(() => {});
  if (request !== requests) return;
  const {fields, coverage, rows, doubts, error} = await call('review', draft()).catch(error => ({error}));
  if (request !== requests) return;
  if (error) return $('review').replaceChildren(element('div', {className: 'error'}, error.message));
  order = rows.map(row => row.page);
  const head = fields.map((name, at) => element('th', {}, name, element('small', {}, `${coverage[at]} of ${rows.length}`)));
  const cell = (page, {values, doubt}, name) => element(
    'td', {className: doubt ? 'doubt' : '', title: values.join('\n'), onclick: () => open(page, name)},
    values.join(' | '), doubt && element('small', {}, doubt),
  );
  const row = ({page, doubt, cells}) => element(
    'tr', {}, element('td', {className: doubt ? 'doubt' : '', onclick: () => open(page)}, page, doubt && element('small', {}, doubt)),
    fields.map(name => cell(page, cells[name], name)),
  );
  const values = element('table', {className: 'values'}, element('tr', {}, element('th', {}, 'page'), head), rows.map(row));
  $('review').replaceChildren(listOf(doubts), values);
}

on('tab', show);
on('changed', show);
on('page', markCurrent);
