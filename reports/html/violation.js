// One violation: its diagram beside the clean run's, and the evidence.
'use strict';

/** @param {Violation} violation */
function violationSummary(violation) {
    const last = violation.schedule.split(',').pop();
    const extent = last ?
        `in ${counted(violation.trials, 'trial')}, after a fault in ${faultParts(last).service}` :
        'in the clean run, before any fault';
    return el(
        'summary', el('span.kind', violation.kind),
        el('h3', `${violation.check}: ${violation.message}`), el('span.dim', extent));
}

/** @param {Violation} violation */
function logsOf(violation) {
    const logs = violation.logs.map(
        ([name, text]) => disclosure(
            el('summary', name, ' ',
               el('span.dim', counted(report.shared[text].split('\n').length, 'line'))),
            () => [scrollable(name, el('pre', report.shared[text]))], false));
    return el(
        'div.logs', el('h4', 'Logs'), ...logs,
        !logs.length && el('p.dim', 'No service printed anything.'));
}

/** @param {Violation} violation */
function violationBody(violation) {
    const lifelines = lifelinesOf(violation.sequence, violation.clean);
    const witnesses = violation.witnesses.map(row => el('li', el('code', row)));
    return [
        !violation.reproduced &&
            el('p.notice', 'It did not recur when replayed, so it depends on a race.'),
        el('div.pair', diagram('What happened', violation.sequence, lifelines),
           violation.clean && diagram('The clean run', violation.clean, lifelines)),
        el('div.pair',
           el('div', el('h4', 'The usual cause'), el('p', violation.cause),
              el('p', violation.remedy), ...violation.tables.map(tableOf)),
           el('div', el('h4', 'Replay'), replayBox(violation.replay),
              witnesses.length > 0 && el('h4', 'Witness rows'), el('ul.witnesses', ...witnesses),
              logsOf(violation))),
    ];
}

/**
 * @param {Violation} violation
 * @param {number} index
 */
function violationCard(violation, index) {
    const card =
        disclosure(violationSummary(violation), () => violationBody(violation), index === 0);
    return having(card, {class: 'card violation', id: `violation-${index}`});
}

/** @param {number} index */
function revealViolation(index) {
    const card = /** @type {HTMLDetailsElement} */ (document.getElementById(`violation-${index}`));
    card.open = true;
    card.querySelector('summary')?.focus();
    card.scrollIntoView();
}
