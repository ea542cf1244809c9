// The doubted cells, and the table of fields by pages.

import {openPage} from './panes.js';
import {select} from './rules.js';
import {$, announce, call, element, fieldOf, on, state, walk} from './state.js';

export let order = [];

function open(page, field) {
  state.tab = 'rules';
  announce('tab');
  const place = [...walk(state.nodes)].find(one => one.node.kind === 'data' && fieldOf(one) === field);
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
  const {fields, coverage, rows, doubts} = await call('review', {nodes: state.nodes}).catch(error => {
    $('review').replaceChildren(element('div', {className: 'error'}, error.message));
    throw error;
  });
  order = rows.map(row => row.page);
  const head = fields.map((name, at) => element('th', {}, name, element('small', {}, `${coverage[at]} of ${rows.length}`)));
  const cell = (page, {values, doubt}, at) => element(
    'td', {className: doubt ? 'doubt' : '', title: values.join('\n'), onclick: () => open(page, fields[at])},
    values.join(' | '), doubt && element('small', {}, doubt),
  );
  const row = ({page, doubt, cells}) => element(
    'tr', {}, element('td', {className: doubt ? 'doubt' : '', onclick: () => open(page)}, page, doubt && element('small', {}, doubt)),
    cells.map((one, at) => cell(page, one, at)),
  );
  const values = element('table', {className: 'values'}, element('tr', {}, element('th', {}, 'page'), head), rows.map(row));
  $('review').replaceChildren(listOf(doubts), values);
}

on('tab', show);
on('changed', show);
on('page', markCurrent);
