// The page's records: as a table, or as the text that `extract` writes.

import {$, element} from './state.js';

const isGroup = value => typeof value === 'object' && !Array.isArray(value);

function shown(value) {
  if (value === undefined || typeof value === 'string') return value ?? '';
  if (isGroup(value)) {
    const row = ([name, own]) => element('tr', {}, element('th', {}, name), element('td', {}, shown(own)));
    return element('table', {}, Object.entries(value).map(row));
  }
  return isGroup(value[0]) ? rowsOf(value) : element('ul', {}, value.map(one => element('li', {}, one)));
}

// A group's members get columns of their own.
const flat = (item, prefix = '') => Object.entries(item).flatMap(
  ([name, own]) => (isGroup(own) ? flat(own, `${prefix}${name}.`) : [[prefix + name, own]]),
);

function rowsOf(items) {
  const rows = items.map(item => new Map(flat(item)));
  const names = [...new Set(rows.toSorted((one, other) => other.size - one.size).flatMap(row => [...row.keys()]))];
  const head = element('thead', {}, element('tr', {}, names.map(name => element('th', {}, name))));
  const line = row => element('tr', {}, names.map(name => element('td', {}, shown(row.get(name)))));
  return element('table', {}, head, element('tbody', {}, rows.map(line)));
}

// While the tree has an error, the last records stay, greyed.
export function showRecords({records, total, preview}) {
  $('preview').style.opacity = records ? 1 : 0.4;
  if (!records) return;
  const rest = total > records.length ? `, of which the table has ${records.length}` : '';
  $('total').textContent = `${total} ${total === 1 ? 'record' : 'records'}${rest}`;
  const table = () => (total ? shown(total > 1 ? records : records[0]) : '');
  $('preview').replaceChildren(document.querySelector('[name=form]:checked').value ? element('pre', {}, preview) : table());
}
