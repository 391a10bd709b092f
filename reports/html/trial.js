// The dialog that a cell of the map opens.
'use strict';

/** @typedef {{scenario: Scenario, tree: Branch, open: (faults: string[]) => void}} Shown */

/**
 * The violation that tells this trial's failure: that of its check, after a fault in its service.
 * @param {Scenario} scenario
 * @param {Trial} trial
 */
function violationFor(scenario, trial) {
    const service = (/** @type {string[]} */ faults) =>
        faultParts(faults[faults.length - 1] ?? '').service.split('.')[0];
    const alike = scenario.violations.filter(({check}) => trial.problem.startsWith(`${check}: `));
    return alike.find(({schedule}) => schedule === trial.faults.join()) ??
        alike.find(({schedule}) => service(schedule.split(',')) === service(trial.faults)) ??
        alike[0];
}

/**
 * @param {Scenario} scenario
 * @param {Trial} trial
 * @param {(violation: number) => void} reveal
 */
function trialFindings(scenario, trial, reveal) {
    const violation = trial.state === 'fail' ? violationFor(scenario, trial) : undefined;
    const own = violation?.schedule === trial.faults.join() ? violation : undefined;
    const sequence = own?.sequence ?? trial.story;
    const link = violation &&
        button('button', () => reveal(scenario.violations.indexOf(violation)),
               'Show the violation');
    return [
        trial.state === 'unreached' &&
            el('p.notice', 'The window never came in this trial, so the fault did not strike.'),
        trial.problem && el(`p.notice.${trial.state}`, el('span', trial.problem), link),
        tiles(
            Object.keys(scenario.counts).length ? trial.counts : null, trial.oldestPendingMs,
            trial.state === 'fail', 'in this trial'),
        sequence ? diagram('What happened', sequence) :
                   el('p.dim', 'The report keeps no steps of this trial. A replay shows them all.'),
    ];
}

/**
 * @param {Shown} shown
 * @param {string[]} faults
 * @param {(violation: number) => void} reveal
 * @returns {Child[]} Empty if no trial has these faults.
 */
function trialView({scenario, tree, open}, faults, reveal) {
    /** @type {Branch|undefined} */
    let branch = tree;
    for (const fault of faults) branch = branch?.below?.get(fault);
    if (!branch) return [];
    const {trial, below} = branch;
    const lines = faults.map(
        (fault, index) =>
            el('span.strike', index > 0 && 'then ', el('span.kind', faultParts(fault).column), ' ',
               ...windowWords(fault)));
    const up = faults.length > 1 && button('button', () => open(faults.slice(0, -1)), 'Back');
    const close = having(button('button', () => open([]), 'Close'), {autofocus: ''});
    return [
        el('header', trial && badge(trial.state), having(el('h2', ...lines), {id: 'trial-title'}),
           trial && el('span.dim', `took ${duration(trial.ms)}`), up, close),
        ...trial ? trialFindings(scenario, trial, reveal) : [],
        el('h4', 'Replay'),
        replayBox(scenario.replay + faults.join()),
        below && el('h4', 'With one more fault'),
        below && faultMap(below, fault => open([...faults, fault])),
    ];
}
