// The schema editor.

import {Outline, checkbox, textBox} from './outline.js';
import {data, pattern} from './rules.js';
import {$, announce, button, call, change, draft, element, inTurn, newId, on, redraw, say, state, walk, withEditsSince} from './state.js';

const field = name => ({id: newId(), name, known: '', children: [], repeats: false, required: false});

// The rules and the labels follow each name that has changed. A field that is new is only known from now on.
export const followNames = () => inTurn(async () => {
  const isChanged = ({node}) => node.name.trim() && node.name.trim() !== node.known;
  for (let place = [...walk([state.record])].find(isChanged); place; place = [...walk([state.record])].find(isChanged)) {
    const [name, path] = [place.node.name.trim(), [...place.above, place.node].map(one => one.known)];
    if (path.every(Boolean)) await rename(place, {path: path.slice(1), name});
    place.node.known = name;
  }
});

async function rename({node, siblings}, renaming) {
  const sent = draft();
  const renamings = [...sent.renamings, renaming];
  try {
    if (siblings.some(other => other !== node && other.name.trim() === renaming.name)) {
      throw new Error(`There is already a field '${renaming.name}'. Choose another name.`);
    }
    const {nodes, profile, corrections} = await call('rename', {...sent, renamings});
    Object.assign(state, {nodes: (await withEditsSince(sent.nodes, nodes)).nodes, profile, corrections, renamings});
    node.known = renaming.name;
  } catch (error) {
    node.name = node.known;
    throw error;
  } finally {
    redraw();
  }
}

// `steps` has each name on the way to a field, with whether it repeats.
export function addField(steps) {
  let group = state.record;
  for (const [name, repeats] of steps) {
    if (!group.children.some(one => one.known === name)) group.children.push({...field(name), known: name, repeats});
    group = group.children.find(one => one.known === name);
  }
}

const outline = new Outline($('schema-tree'), {
  hasOneRoot: true,
  roots() {
    if (roots[0] !== state.record) roots = [state.record];
    return roots;
  },
  selected: () => state.selectedField,
  select(id) {
    state.selectedField = id;
    outline.showSelection();
  },
  content: node => [element('div', {className: 'line'},
    textBox('input', 'name', 'Field name', node.name, value => { node.name = value; }, `field ${node.id}`),
    node === state.record ? 'the record' : [
      checkbox('optional', !node.required, value => { node.required = !value; }),
      checkbox('repeated', node.repeats, value => { node.repeats = value; }),
    ],
  )],
});
let roots = [];

// A pattern for each field, waiting for its expression.
function blank(member) {
  const inner = {...data(member.name, member.children.map(blank)), required: member.required};
  return {...pattern([inner]), first: !member.repeats};
}

export function fieldNames(member = state.record, above = []) {
  return member.children.flatMap(child => {
    const path = [...above, child.name];
    return child.children.length ? fieldNames(child, path) : [path.join('.')];
  });
}

$('schema-bar').append(
  button('+ Field', () => {
    const place = outline.current;
    const siblings = place?.above.length ? place.siblings : state.record.children;
    outline.add(field('field'), siblings, place?.above.length ? siblings.indexOf(place.node) + 1 : siblings.length);
  }, {title: 'Add a field after the selected one'}),
  button('+ Field inside', () => outline.add(field('field'), (outline.current?.node ?? state.record).children)),
  ...outline.buttons(),
  button('Start a blank wrapper', async () => {
    await followNames();
    change(() => { state.nodes = [data(state.record.name, state.record.children.map(blank))]; });
    state.tab = 'rules';
    announce('tab');
    say('Type an expression for each field, or select its value in the page. Undo brings back the old rules.');
  }),
);
$('schema-tree').addEventListener('focusout', () => followNames().catch(refusal => say(refusal.message, true)));
on('rebuilt', () => outline.render());
