// Pointing at a text to teach a field, or at a value to reject it.

import {learn} from './learning.js';
import {mark, pointsOf, rangeOfText, selectedRange, shownRange, valuesAt} from './panes.js';
import {outline, selectRuleOf} from './rules.js';
import {fieldNames} from './schema.js';
import {$, button, call, draft, fieldOf, find, on, say, state, walk} from './state.js';

let pointed = null;
let rowsOffered = [];
// The field that the user last chose, and has not taught since.
let aimedAt = '';

const isValue = ({node}) => node.kind === 'data' && ![...walk(node.children)].some(one => one.node.kind === 'data');

function selectedField() {
  const current = outline.current?.node;
  const below = [...walk(state.nodes)].filter(({node, above}) => node === current || above.includes(current));
  const names = new Set(below.filter(isValue).map(fieldOf));
  return names.size === 1 ? [...names][0] : '';
}

function clear() {
  pointed = null;
  rowsOffered = [];
  $('teach').hidden = true;
  $('hint').hidden = false;
  $('wrong').replaceChildren();
  for (const name of ['picked', 'rows']) mark(name, []);
}

function showRows() {
  $('rows').hidden = !rowsOffered.length || /\[\]\./.test($('field').value);
  mark('rows', $('rows').hidden ? [] : rowsOffered[$('rows').selectedIndex].lit.map(shownRange));
}

function offerRows({rows, listed, span}) {
  const alike = rows.map(one => ({...one, words: `each of ${one.count} like rows is a record`}));
  const others = [{words: 'the page is one record', lit: []}, {words: 'one of several records', span, lit: []}];
  rowsOffered = listed ? [] : [others[0], ...alike, others[1]];
  $('rows').replaceChildren(...rowsOffered.map(({words, proposed}) => new Option(words, words, false, proposed)));
  showRows();
}

function offerToTeach(range, points, field) {
  const text = range.toString().replace(/\s+/g, ' ').trim();
  const ruled = [...walk(state.nodes)].filter(isValue).map(fieldOf);
  $('fields').replaceChildren(...[...new Set([...fieldNames(), ...ruled])].filter(Boolean).map(name => new Option(name)));
  $('selection').textContent = text.length > 24 ? `${text.slice(0, 23)}…` : text;
  $('hint').hidden = true;
  $('teach').hidden = false;
  $('rows').hidden = true;
  $('field').value = field;
  $('field').focus();
  $('field').select();
  mark('picked', [range]);
  const own = call('point', {...draft(), page: state.page, ...points}).then(answer => {
    if (pointed !== own) return answer;
    if (!$('field').value) {
      $('field').value = answer.name;
      $('field').select();
    }
    offerRows(answer);
    return answer;
  });
  pointed = own;
}

function offerToReject(values) {
  const places = values.map(({node, span}) => ({...find(state.nodes, node), span}));
  const reject = (field, span) => () => {
    clear();
    return learn({field, page: state.page, span, is_wrong: true});
  };
  const [{above, span}] = places;
  const isListed = above.slice(0, above.findIndex(node => node.kind === 'data')).some(node => node.kind === 'pattern' && !node.first);
  const fields = new Map(places.map(place => [fieldOf(place), place.span]));
  $('hint').hidden = true;
  $('wrong').append(...[...fields].map(([field, own]) => button(`This ${field} is wrong`, reject(field, own))));
  if (isListed) $('wrong').append(button('This row is no record', reject('', span)));
  selectRuleOf(places[0]);
}

function point(event, isInSource) {
  clear();
  const selected = isInSource ? null : selectedRange();
  const values = selected ? [] : valuesAt(event, isInSource);
  if (values.length) return offerToReject(values);
  const range = isInSource ? null : selected ?? rangeOfText(event.target);
  const points = range && pointsOf(range);
  if (points) offerToTeach(range, points, aimedAt);
}

$('correct').onsubmit = async event => {
  event.preventDefault();
  const [asked, page] = [pointed, state.page];
  const {span, name, rows} = await asked;
  if (pointed !== asked) return;
  const field = $('field').value.trim() || name;
  if (!field) return say('Type a name for the field.', true);
  const row = rowsOffered.length ? rowsOffered[$('rows').selectedIndex].span : rows.find(one => one.proposed)?.span;
  clear();
  aimedAt = '';
  $('shown').contentDocument.getSelection().removeAllRanges();
  await learn({field, page, span, row});
};
$('field').oninput = showRows;
$('field').onkeydown = event => event.key !== 'Escape' || clear();
$('rows').onchange = showRows;
$('source').onclick = event => point(event, true);
$('tree-bar').append(button('Other rules', () => (selectedField() ? learn({field: selectedField()}) : say('Select a field first.'))));
on('chosen', () => { aimedAt = selectedField(); });
on('learned', () => { aimedAt = ''; });
on('shown', () => {
  $('shown').contentDocument.addEventListener('mouseup', event => point(event, false));
  clear();
});
