// Draws a sequence diagram as a list of rows over a set of lifelines, so that its text wraps, can
// be searched, and is read aloud in order.
'use strict';

const ROLES = ['client', 'service', 'server', 'sink'];

/**
 * Diagrams that stand side by side share their lifelines.
 * @param {...(Sequence|null)} sequences
 * @returns {Lifeline[]}
 */
function lifelinesOf(...sequences) {
    const roles = new Map(sequences.flatMap(
        sequence => /** @type {Lifeline[]} */ (sequence ? report.shared[sequence[0]] : [])));
    return [...roles].sort((a, b) => a[1] - b[1]);
}

/**
 * A payload matters less than the step that carries it.
 * @param {string} part
 */
function phrase(part) {
    return /^[{[]/.test(part) ? having(el('span.payload', part), {title: part}) : part;
}

/**
 * @param {Stroke} stroke
 * @param {string[]} names
 */
function strokeRow([kind, from, to, verb, text, outcome, mark], names) {
    const tone = mark.startsWith('offending') ? 'offending' :
        mark.startsWith('missing')            ? 'missing' :
        mark === 'again'                      ? 'again' :
                                                mark && 'window';
    const label =
        el('span.label', from && el('span.aloud', from === to ? `${from}: ` : `${from} to ${to}: `),
           verb && el('b', verb), ...text.split('  ').flatMap(part => [' ', phrase(part)]),
           outcome && ' ', outcome && el('i', outcome), mark && ' ', mark && el('mark', mark));
    const row = el(`li.${kind}`, label, kind === 'arrow' && el('span.line'));
    row.classList.add(...[tone, outcome].filter(Boolean));
    if (!from) return row;
    const ends = [names.indexOf(from), names.indexOf(to)];
    const left = Math.min(...ends), right = Math.max(...ends);
    row.classList.toggle('leftward', ends[0] > ends[1]);
    row.classList.toggle('east', left > names.length - 1 - right);
    row.style.setProperty('--left', String(left));
    row.style.setProperty('--right', String(right));
    return row;
}

/**
 * @param {string} title
 * @param {Sequence} sequence
 * @param {Lifeline[]} lifelines
 */
function diagram(title, sequence, lifelines = lifelinesOf(sequence)) {
    const names = lifelines.map(([name]) => name);
    const heads = lifelines.map(
        ([name, role]) => el('span', having(el(`span.${ROLES[role]}`, name), {title: name})));
    const rows = sequence.slice(1).map(stroke => strokeRow(report.shared[stroke], names));
    const drawing = el('div.sequence', el('div.lifelines', ...heads), el('ol', ...rows));
    drawing.style.setProperty('--lifelines', String(names.length));
    return el('figure', el('figcaption', title), scrollable(title, el('div.scroll', drawing)));
}
