// A tree of rows that can be selected, dragged and moved, for both editors.

import {button, change, element, find, walk} from './state.js';

export class Outline {
  // `tree` has roots(), selected(), select(id) and content(node).
  constructor(holder, tree) {
    Object.assign(this, {holder, tree});
  }

  get current() {
    return find(this.tree.roots(), this.tree.selected());
  }

  // An answer may arrive while someone types, who must be able to go on.
  render() {
    const old = document.activeElement;
    const id = this.holder.contains(old) && old.closest('.row')?.dataset.id;
    const boxes = () => [...this.rowOf(id)?.querySelectorAll('textarea, input, select') ?? []];
    const [at, {selectionStart, selectionEnd}] = [boxes().indexOf(old), old];
    this.holder.replaceChildren(...this.tree.roots().map(node => this.branch(node)));
    this.showSelection();
    const box = boxes()[at];
    box?.focus({preventScroll: true});
    if (box?.matches('textarea, input:not([type])')) box.setSelectionRange(selectionStart, selectionEnd);
  }

  rowOf(id) {
    return this.holder.querySelector(`[data-id="${id}"]`);
  }

  showSelection() {
    this.holder.querySelector('.selected')?.classList.remove('selected');
    this.rowOf(this.tree.selected())?.classList.add('selected');
  }

  branch(node) {
    const row = element('div', {className: 'row'}, this.tree.content(node));
    row.dataset.id = node.id;
    const handle = element('span', {className: 'handle', draggable: true, title: 'Drag onto a row, or above it'}, '⠿');
    row.querySelector('.line').prepend(handle);
    row.onclick = () => this.tree.select(node.id);
    row.addEventListener('focusin', () => this.tree.select(node.id));
    handle.ondragstart = event => {
      this.dragged = node.id;
      event.dataTransfer.setData('text/plain', '');
    };
    const isAbove = event => event.clientY - row.getBoundingClientRect().top < 7;
    row.ondragover = event => {
      event.preventDefault();
      row.classList.toggle('drop-before', isAbove(event));
      row.classList.toggle('drop-into', !isAbove(event));
    };
    row.ondragleave = () => row.classList.remove('drop-before', 'drop-into');
    row.ondrop = event => {
      event.preventDefault();
      row.ondragleave();
      const target = find(this.tree.roots(), node.id);
      this.move(this.dragged, isAbove(event) ? target.siblings : node.children, isAbove(event) ? node : null);
    };
    return element('div', {}, row, element('div', {className: 'children'}, node.children.map(child => this.branch(child))));
  }

  move(id, siblings, before) {
    const moved = find(this.tree.roots(), id);
    const isIntoItself = !moved || [...walk([moved.node])].some(({node}) => node.children === siblings);
    if (isIntoItself || before === moved.node || (this.tree.hasOneRoot && siblings === this.tree.roots())) return;
    change(() => {
      moved.siblings.splice(moved.siblings.indexOf(moved.node), 1);
      siblings.splice(before ? siblings.indexOf(before) : siblings.length, 0, moved.node);
    });
  }

  add(node, siblings, index = siblings.length) {
    change(() => siblings.splice(index, 0, node));
    this.tree.select(node.id);
    const box = this.rowOf(node.id).querySelector('textarea, input');
    box?.focus();
    box?.select();
  }

  buttons() {
    const action = (text, title, act) => button(text, () => {
      const place = this.current;
      if (place) act(place, place.siblings.indexOf(place.node));
    }, {title, ariaLabel: title});
    const outer = ({above}) => above.length && find(this.tree.roots(), above.at(-1).id);
    return [
      action('↑', 'Move up', ({node, siblings}, at) => at && this.move(node.id, siblings, siblings[at - 1])),
      action('↓', 'Move down', ({node, siblings}, at) => this.move(node.id, siblings, siblings[at + 2])),
      action('←', 'Move out', place => {
        const parent = outer(place);
        if (parent) this.move(place.node.id, parent.siblings, parent.siblings[parent.siblings.indexOf(parent.node) + 1]);
      }),
      action('→', 'Move into the row above', ({node, siblings}, at) => at && this.move(node.id, siblings[at - 1].children)),
      action('Delete', 'Delete', ({siblings, above}, at) => {
        if (above.length || !this.tree.hasOneRoot) change(() => siblings.splice(at, 1));
      }),
    ];
  }
}

export function checkbox(text, checked, set, className = '') {
  const box = element('input', {type: 'checkbox', checked, onchange: () => change(() => set(box.checked))});
  return element('label', {className}, box, ` ${text}`);
}

// `options` maps each value to its words.
export function menu(label, options, value, set, className = '') {
  const entries = Object.entries(options).map(([own, words]) => element('option', {value: own, selected: own === value}, words));
  const box = element('select', {className, ariaLabel: label, title: label, onchange: () => change(() => set(box.value))}, entries);
  return box;
}

export function textBox(tag, className, label, value, set, key) {
  const box = element(tag, {className, value, ariaLabel: label, spellcheck: false, placeholder: label});
  box.oninput = () => change(() => set(box.value), key);
  box.onkeydown = event => event.key !== 'Enter';
  return box;
}
