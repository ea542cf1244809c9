// Opening, saving, the tabs and the keys.

import './correct.js';
import {openPage} from './panes.js';
import {order} from './review.js';
import {field} from './schema.js';
import {$, announce, button, call, element, future, on, past, say, state, travel} from './state.js';

addEventListener('unhandledrejection', event => say(event.reason.message, true));
const project = await call('project');
Object.assign(state, {nodes: project.nodes, record: project.record ?? field('record')});
const saved = {nodes: JSON.stringify(state.nodes), record: JSON.stringify(state.record)};
const isUnsaved = () => Object.entries(saved).some(([name, text]) => JSON.stringify(state[name]) !== text);

function ask(content, yes) {
  const dialog = $('dialog');
  return new Promise(resolve => {
    const answer = value => () => {
      dialog.close();
      resolve(value);
    };
    dialog.replaceChildren(...content, element('div', {className: 'line'},
      button('Cancel', answer(false)), button(yes, answer(true), {className: 'primary', autofocus: true})));
    dialog.oncancel = () => resolve(false);
    dialog.showModal();
  });
}

async function write(route, part, version, file) {
  const body = {[part]: state[part], version: project[version]};
  const answer = await call(route, body).catch(async error => {
    if (error.status !== 409) throw error;
    const text = element('p', {}, `${error.message} Cancel and reload this page to see that version.`);
    return await ask([text], 'Overwrite it') && call(route, {...body, overwrite: true});
  });
  if (!answer) return;
  project[version] = answer.version;
  saved[part] = JSON.stringify(state[part]);
  showButtons();
  say(`Saved ${file}.`);
}

function table(headers, rows) {
  const cells = (tag, row) => element('tr', {}, row.map(one => element(tag, {}, [one].flat().join(' | ') || '–')));
  return element('div', {className: 'scroll'}, element('table', {}, cells('th', headers), rows.map(row => cells('td', row))));
}

async function save() {
  if (state.tab === 'schema') return announce('save-schema');
  say('Comparing…');
  const {changed, total, broken, labelled, pages} = await call('changes', {nodes: state.nodes});
  say('');
  const verdict = labelled ? `No labelled example breaks (${labelled} pages).` : 'There are no labelled examples to check.';
  const content = [
    element('h3', {}, `${total} ${total === 1 ? 'value changes' : 'values change'} on the ${pages} pages compared`),
    total ? table(['page', 'field', 'before', 'after'], changed) : '',
    broken.length ? element('h3', {className: 'error'}, 'Labelled examples break') : element('p', {}, verdict),
    broken.length ? table(['page', 'field', 'labelled', 'found'], broken) : '',
  ];
  if (await ask(content, 'Save')) await write('save', 'nodes', 'version', project.file);
}

function showButtons() {
  $('undo').disabled = !past.length;
  $('redo').disabled = !future.length;
  $('file').textContent = project.file + (isUnsaved() ? ' •' : '');
}

function showTab() {
  for (const tab of document.querySelectorAll('[data-tab]')) {
    tab.toggleAttribute('aria-current', tab.dataset.tab === state.tab);
    $(tab.dataset.tab).hidden = tab.dataset.tab !== state.tab;
    tab.onclick = () => {
      state.tab = tab.dataset.tab;
      announce('tab');
    };
  }
}

function step(by) {
  const pages = state.tab === 'review' && order.length ? order : project.pages;
  return openPage(pages.at((pages.indexOf(state.page) + by) % pages.length));
}

function onKey(event) {
  const key = (event.ctrlKey || event.metaKey ? '^' : event.altKey ? '!' : '') + event.key.toLowerCase();
  const isTyping = event.target.matches?.('textarea, input:not([type])');
  const action = {
    '^z': () => (event.shiftKey ? travel(future, past) : travel(past, future)),
    '^y': () => travel(future, past),
    '^s': save,
    '!pagedown': () => step(1),
    '!pageup': () => step(-1),
    ...(isTyping ? {} : {']': () => step(1), '[': () => step(-1)}),
  }[key];
  if (!action || $('dialog').open) return;
  event.preventDefault();
  action();
}

$('page').append(...project.pages.map(name => new Option(name, name)));
$('page').onchange = () => openPage($('page').value);
$('previous').onclick = () => step(-1);
$('next').onclick = () => step(1);
$('undo').onclick = () => travel(past, future);
$('redo').onclick = () => travel(future, past);
$('save').onclick = save;
addEventListener('keydown', onKey);
addEventListener('beforeunload', event => isUnsaved() && event.preventDefault());
on('shown', () => $('shown').contentDocument.addEventListener('keydown', onKey));
on('save-schema', () => write('save-schema', 'record', 'schemaVersion', project.schemaFile));
on('changed', showButtons);
on('tab', showTab);
state.tab = state.nodes.length ? 'rules' : 'schema';
for (const name of ['tab', 'rebuilt', 'changed']) announce(name);
await openPage(project.pages[0]);
