// Having a field learned, and offering the runner-up rules.

import {placeOf, selectRuleOf} from './rules.js';
import {addField, followNames} from './schema.js';
import {$, announce, button, call, change, draft, element, inTurn, say, state, withEditsSince} from './state.js';

let waiting = 0;
let cancellings = 0;

// `base` is the tree that the rule was learned into.
async function use(rule, base, field, more = () => {}) {
  const {nodes, conflicts, wasEdited} = await withEditsSince(base, rule.nodes);
  change(() => {
    Object.assign(state, {nodes, profile: rule.profile});
    more();
  });
  if (!wasEdited && field) selectRuleOf(placeOf(field));
  announce('learned');
  if (conflicts.length) {
    say(`You edited ${conflicts.join(', ') || 'the rows'} meanwhile, so your rule stays. "Other rules" has the learned one.`, true);
  } else if (rule.missed.length) {
    say(`The new rule for ${field || 'the rows'} does not give the labels of ${rule.missed.join(', ')}. Review shows them.`, true);
  } else if (rule.disturbed.length) {
    say(`The new rule for ${field} also changes other values, on ${rule.disturbed.slice(0, 3).join(', ')}. Check them, or undo.`, true);
  } else if (rule.is_exception) {
    say(`Learned ${field} for this text only, since a wider rule would change other values. Review may have more.`);
  } else {
    say(`Learned ${field || 'the rows'}: found on ${rule.found}.`);
  }
}

function offer(rules, field, shownIn) {
  let base = shownIn;
  const line = rule => element('div', {className: 'line'}, button('Use', () => inTurn(async () => {
    await use(rule, base, field);
    base = rule.nodes;
  })), element('div', {}, rule.words, element('small', {}, `${rule.found}: ${rule.samples.join(' | ')}`)));
  const close = button('×', () => { $('others').hidden = true; }, {className: 'count', ariaLabel: 'Close'});
  $('others').replaceChildren(element('div', {className: 'line'}, element('strong', {}, `Rules for ${field}, the best first`), close), ...rules.map(line));
  $('others').hidden = false;
}

async function run(asked, isCancelled) {
  if (isCancelled()) return;
  say(`Learning ${asked.field || 'the rows'}…`);
  $('others').hidden = true;
  const sent = draft();
  const best = await call('learn', {...sent, ...asked});
  if (isCancelled()) return;
  const keepLabel = () => {
    state.corrections.push(best.correction);
    addField(best.steps);
  };
  if (best.refusal) {
    if (best.correction) change(keepLabel);
    return say(best.refusal + (best.correction ? ' The label is kept, and Undo takes it back.' : ''), true);
  }
  if (best.correction) await use(best, sent.nodes, best.field, keepLabel);
  else say('');
  if (!best.field || (best.correction && waiting > 1)) return;
  const rules = [best, ...await call('runners-up', sent)];
  offer([...new Map(rules.map(rule => [rule.words, rule])).values()], best.field, best.correction ? best.nodes : sent.nodes);
}

// The next value can be pointed at while one is being learned, and waits its turn.
export async function learn(asked) {
  const before = cancellings;
  const isCancelled = () => cancellings !== before;
  waiting++;
  $('cancel').hidden = false;
  try {
    await followNames();
    await inTurn(() => run(asked, isCancelled));
  } catch (error) {
    if (!isCancelled()) throw error;
  } finally {
    waiting--;
    $('cancel').hidden = !waiting;
  }
}

$('cancel').onclick = () => {
  cancellings++;
  say('Learning was cancelled.');
  const cancelled = call('cancel', {});
  // A request that came late would cancel the next learning.
  return inTurn(() => cancelled);
};
