// The table of fields by pages.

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
  const row = $('review').querySelectorAll('tr')[order.indexOf(state.page) + 1];
  row?.classList.add('current');
  row?.scrollIntoView({block: 'nearest'});
}

async function show() {
  if (state.tab !== 'review') return;
  $('review').replaceChildren('Running the rules…');
  const {fields, coverage, rows} = await call('review', {nodes: state.nodes}).catch(error => {
    $('review').replaceChildren(element('div', {className: 'error'}, error.message));
    throw error;
  });
  order = rows.map(row => row.page);
  const head = fields.map((name, at) => element('th', {}, name, element('small', {}, `${coverage[at]} of ${rows.length}`)));
  const cell = (page, {values, doubt}, at) => element(
    'td', {className: doubt ? 'doubt' : '', title: values.join('\n'), onclick: () => open(page, fields[at])},
    values.join(' | '), doubt && element('small', {}, doubt),
  );
  $('review').replaceChildren(element('table', {}, element('tr', {}, element('th', {}, 'page'), head), rows.map(({page, cells}) => (
    element('tr', {}, element('td', {onclick: () => open(page)}, page), cells.map((one, at) => cell(page, one, at)))
  ))));
}

on('tab', show);
on('changed', show);
on('page', markCurrent);
