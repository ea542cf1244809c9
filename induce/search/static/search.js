// The query form, made from the ontology, and the results as they arrive.

const RECORDS_SHOWN = 1000;
const $ = id => document.getElementById(id);
let current = null;

// Text is only ever appended as text, so nothing from a page becomes markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

const post = (route, body) => fetch(`api/${route}`, {
  method: 'POST', headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body), keepalive: route === 'stop',
});

function inputs(field, path) {
  const box = (label, placeholder = '') => element('input', {ariaLabel: label, placeholder});
  const row = element('div', {className: 'field'}, element('span', {}, field.name.replaceAll('_', ' ')));
  if (field.kind === 'date' || field.kind === 'number') {
    const [low, high] = [box(`${path} from`, field.kind === 'date' ? 'from year' : 'from'), box(`${path} to`, 'to')];
    row.append(low, high);
    row.condition = () => (low.value + high.value).trim() && `${path}=${low.value}..${high.value}`;
  } else {
    const [words, sound] = [box(path), element('input', {type: 'checkbox', ariaLabel: `${path} by sound`})];
    row.append(words, field.kind === 'name' ? element('label', {}, sound, 'by sound') : '');
    row.condition = () => words.value.trim() && `${path}${sound.checked ? '~' : '='}${words.value}`;
  }
  return row;
}

function control(field, above) {
  const path = [...above, field.name];
  const one = () => (field.children.length
    ? element('fieldset', {}, element('legend', {}, field.name), field.children.map(child => control(child, path)))
    : inputs(field, path.join('.')));
  if (!field.repeats) return one();
  const more = element('button', {type: 'button', className: 'more', onclick: () => more.before(one())}, `+ ${field.name}`);
  return element('div', {}, one(), more);
}

const tree = group => element('ul', {}, Object.entries(group).flatMap(([name, values]) => [values].flat().map(
  value => element('li', {}, element('b', {}, `${name} `), typeof value === 'string' ? value : tree(value)),
)));

function show({page, engine, records = [], problems = []}, search) {
  $('problems').append(...problems.slice(0, 20).map(problem => element('li', {}, problem)));
  for (const record of records) {
    if (++search.count > RECORDS_SHOWN) continue;
    const href = /^https?:\/\//i.test(page) ? page : `api/page?${new URLSearchParams({name: page})}`;
    const source = element('small', {}, element('a', {href, target: '_blank', rel: 'noreferrer'}, page), ` · ${engine}`);
    $('results').append(element('article', {}, tree(record), source));
  }
  $('status').textContent = `Searching: ${search.count} found`;
}

async function run(search, conditions) {
  const response = await post('search', {id: search.id, conditions, live: $('live').checked});
  if (!response.ok) throw new Error((await response.json()).error);
  let rest = '';
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let piece = await reader.read(); !piece.done && search === current; piece = await reader.read()) {
    const lines = (rest + piece.value).split('\n');
    rest = lines.pop();
    for (const line of lines) show(JSON.parse(line), search);
  }
}

function stop() {
  if (!current) return;
  current.isStopped = true;
  post('stop', {id: current.id});
}

$('query').onsubmit = async event => {
  event.preventDefault();
  stop();
  const search = {id: crypto.randomUUID(), count: 0};
  current = search;
  for (const id of ['results', 'problems', 'downloads']) $(id).replaceChildren();
  $('status').textContent = 'Searching';
  $('stop').disabled = false;
  const conditions = [...document.querySelectorAll('.field')].map(row => row.condition()).filter(Boolean);
  await run(search, conditions).catch(error => show({problems: [error.message]}, search));
  if (search !== current) return;
  $('stop').disabled = true;
  const shown = search.count > RECORDS_SHOWN ? `, of which the first ${RECORDS_SHOWN} are shown` : '';
  $('status').textContent = `${search.isStopped ? 'Stopped' : 'Done'}: ${search.count} found${shown}.`;
  const link = (text, href) => element('a', {href, download: ''}, text);
  const forms = ['xml', 'jsonl', 'csv', ...(ontology.name === 'person' ? ['gedcom'] : [])];
  if (search.count) {
    $('downloads').append('Download', ...forms.map(form => link(form.toUpperCase(), `api/download?search=${search.id}&form=${form}`)),
      link('the XML\'s stylesheet', 'records.xsl'));
  }
};
$('stop').onclick = stop;
addEventListener('pagehide', stop);

const ontology = await (await fetch('api/ontology')).json();
$('title').textContent = `Find a ${ontology.name} in ${ontology.file}`;
$('fields').append(...ontology.children.map(field => control(field, [])));
