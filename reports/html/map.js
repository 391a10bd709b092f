// The map of windows against faults. Trials form a tree: under each are those that add one fault to
// it. A map shows one level, so its size does not grow with the depth.
'use strict';

const ROWS_AT_ONCE = 150;
const STATES = /** @type {const} */ (['pass', 'inconclusive', 'fail', 'unreached']);
const LOOKS = {
    pass: ['✓', 'passed'],
    again: ['✓✓', 'passed, with a duplicate attempt'],
    fail: ['✕', 'failed'],
    deeper: ['+', 'fails with a further fault'],
    inconclusive: ['?', 'inconclusive'],
    unreached: ['–', 'the window never came'],
};

/** @typedef {{trial?: Trial, failsBelow: boolean, below?: Map<string, Branch>}} Branch */

/** @param {Names} parts */
function namesOf(parts) {
    const names = [];
    for (let i = 0; i < parts.length; i += 2)
        names.push(`${report.shared[parts[i]]}:${parts[i + 1]}`);
    return names;
}

/**
 * @param {TrialRow} row
 * @returns {Trial}
 */
function trialOf(row) {
    const [state, faults, ms, attempts, duplicate_attempts, duplicate_effects, lost] = row;
    return {
        state: STATES[state],
        faults: namesOf(faults),
        ms,
        counts: {attempts, duplicate_attempts, duplicate_effects, lost},
        oldestPendingMs: row[7],
        problem: report.shared[row[8]] ?? '',
        story: row[9],
    };
}

/** @param {Trial[]} trials */
function treeOf(trials) {
    /** @type {Branch} */
    const root = {failsBelow: false};
    for (const trial of trials) {
        let branch = root;
        for (const fault of trial.faults) {
            branch.failsBelow ||= trial.state === 'fail';
            const below = branch.below ??= new Map();
            below.set(fault, branch = below.get(fault) ?? {failsBelow: false});
        }
        branch.trial = trial;
    }
    return root;
}

/** @param {string} fault `kill.dead@relay:after-call:mailer:1` */
function faultParts(fault) {
    const [column, place = ''] = fault.split('@');
    const [service, step = '', label = '', n = ''] = place.split(':');
    const name = label.replace(/(%[0-9A-F]{2})+/g, escapes => {
        const bytes = Uint8Array.from(escapes.split('%').slice(1), hex => parseInt(hex, 16));
        return new TextDecoder().decode(bytes).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ');
    });
    return {
        column,
        service,
        step: step.replace(/.*-point$/, 'at').replace('-', ' '),
        name: step.endsWith('commit') ? name.replaceAll('+', ', ') : name,
        n
    };
}

/** @param {string} fault */
function windowWords(fault) {
    const {service, step, name, n} = faultParts(fault);
    return [
        el('b', service), ' ', el('span.dim', step), ` ${name} `,
        n !== '1' && el('span.dim', `#${n}`)
    ];
}

/** @param {Branch} branch */
function lookOf({trial, failsBelow}) {
    if (failsBelow && trial?.state !== 'fail') return 'deeper';
    if (trial?.state === 'pass' && trial.counts.duplicate_attempts > 0) return 'again';
    return trial?.state ?? 'unreached';
}

/** @typedef {Map<string, [fault: string, branch: Branch]>} MapRow By column. */

/**
 * @param {Map<string, Branch>} branches
 * @param {string[]} order The windows that come first.
 */
function layOut(branches, order) {
    /** @type {Map<string, MapRow>} */
    const rows = new Map(order.map(place => [place, new Map()]));
    const columns = new Set(/** @type {string[]} */ ([]));
    const looks = new Map(/** @type {[string, number][]} */ ([]));
    for (const [fault, branch] of branches) {
        const [column, place] = fault.split('@');
        columns.add(column);
        rows.set(place, (rows.get(place) ?? new Map()).set(column, [fault, branch]));
        looks.set(lookOf(branch), (looks.get(lookOf(branch)) ?? 0) + 1);
    }
    const rank = (/** @type {string} */ column) => report.faults.indexOf(column.split('.')[0]);
    return {rows, looks, columns: [...columns].sort().sort((a, b) => rank(a) - rank(b))};
}

/**
 * @param {MapRow} row
 * @param {string[]} columns
 * @param {(fault: string) => void} open
 */
function mapRow(row, columns, open) {
    const cells = columns.map(column => {
        const [fault, branch] = row.get(column) ?? [];
        if (!fault || !branch) return el('td');
        const look = lookOf(branch), title = `${fault}: ${LOOKS[look][1]}`;
        const cell = button(`button.cell.${look}`, () => open(fault), LOOKS[look][0]);
        return el('td', having(cell, {title, 'aria-label': title, tabindex: -1}));
    });
    const [[fault]] = row.values();
    return el('tr', having(el('th', ...windowWords(fault)), {scope: 'row'}), ...cells);
}

/**
 * The nearest cell in a key's direction; in another row, the one nearest to this column.
 * @param {HTMLTableCellElement} cell
 * @param {string} key
 */
function neighbour(cell, key) {
    const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
    const buttons = [...row.querySelectorAll('button')];
    const at = buttons.findIndex(each => cell.contains(each));
    const along = {ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1}[key];
    if (along !== undefined) return buttons[along];
    const next = {ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling}[key];
    const distance = (/** @type {Element} */ each) =>
        Math.abs((each.closest('td')?.cellIndex ?? 0) - cell.cellIndex);
    return [...next?.querySelectorAll('button') ?? []].sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * The map is one stop for the Tab key, and the arrow keys move within it.
 * @param {HTMLElement} body
 */
function rove(body) {
    body.addEventListener('focusin', ({target}) => {
        body.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
        /** @type {HTMLElement} */ (target).tabIndex = 0;
    });
    body.addEventListener('keydown', event => {
        const cell = /** @type {HTMLElement} */ (event.target).closest('td');
        const next = cell && !event.altKey && !event.metaKey && neighbour(cell, event.key);
        if (next) {
            event.preventDefault();
            next.focus();
        }
    });
    return body;
}

/** @param {Map<string, number>} looks */
function legend(looks) {
    const entries = Object.entries(LOOKS).filter(([look]) => looks.has(look));
    return el(
        'ul.legend',
        ...entries.map(
            ([look, [sign, words]]) =>
                el('li', having(el(`span.cell.${look}`, sign), {'aria-hidden': 'true'}),
                   `${words} (${numbers.format(looks.get(look) ?? 0)})`)));
}

/** @param {string[]} columns */
function mapHead(columns) {
    const heads = columns.map(column => {
        const [kind, variant] = column.split('.');
        return having(el('th', kind, variant && el('small', variant)), {scope: 'col'});
    });
    return el('thead', el('tr', having(el('th', 'window'), {scope: 'col'}), ...heads));
}

/**
 * @param {Map<string, Branch>} branches
 * @param {(fault: string) => void} open
 * @param {string[]} order
 */
function faultMap(branches, open, order = []) {
    const {rows, columns, looks} = layOut(branches, order);
    const all = [...rows.values()].filter(row => row.size > 0);
    const troubled = all.filter(
        row => [...row.values()].some(([, branch]) => !['pass', 'again'].includes(lookOf(branch))));
    const body = rove(el('tbody'));
    const filter = document.createElement('input');
    filter.type = 'checkbox';
    filter.checked = all.length > ROWS_AT_ONCE && troubled.length > 0;

    const showMore = () => {
        const chosen = filter.checked ? troubled : all, shown = body.children.length;
        body.append(
            ...chosen.slice(shown, shown + ROWS_AT_ONCE).map(row => mapRow(row, columns, open)));
        more.textContent =
            `Show more (${counted(chosen.length - body.children.length, 'window')} left)`;
        more.hidden = chosen.length === body.children.length;
        const first = body.children[shown]?.querySelector('button');
        if (shown === 0)
            first?.setAttribute('tabindex', '0');
        else
            first?.focus();
    };
    const more = button('button.more', showMore);
    filter.addEventListener('change', () => {
        body.replaceChildren();
        showMore();
    });
    showMore();
    const table = el('table', mapHead(columns), body);
    table.style.setProperty('--columns', String(columns.length));
    const worthFiltering = troubled.length > 0 && troubled.length < all.length;
    return el(
        'div.map',
        el('div.tools', legend(looks),
           worthFiltering && el('label', filter, 'Only windows with trouble')),
        el('div.scroll', table), more);
}
