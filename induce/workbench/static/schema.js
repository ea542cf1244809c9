// The schema editor.

import {Outline, checkbox, textBox} from './outline.js';
import {data, pattern} from './rules.js';
import {$, announce, button, change, element, newId, on, say, state} from './state.js';

export const field = name => ({id: newId(), name, children: [], repeats: false, required: false});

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
  button('Save schema', () => announce('save-schema'), {className: 'primary'}),
  button('Start a blank wrapper', () => {
    change(() => { state.nodes = [data(state.record.name, state.record.children.map(blank))]; });
    state.tab = 'rules';
    announce('tab');
    say('Type an expression for each field, or select its value in the page. Undo brings back the old rules.');
  }),
);
on('rebuilt', () => outline.render());
