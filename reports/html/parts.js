// The report's data, and the small parts that every view is made of. Text enters the page only
// as text nodes and attribute values, never as markup.
'use strict';

/** @type {Report} */
const report = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** @typedef {Node|string|false|null|undefined} Child */

/**
 * @param {string} selector A tag and its classes, such as `p.dim`.
 * @param {...Child} children
 */
function el(selector, ...children) {
    const [tag, ...classes] = selector.split('.');
    const element = document.createElement(tag);
    element.classList.add(...classes);
    for (const child of children)
        if (child) element.append(child);
    return element;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, string|number>} attributes
 */
function having(element, attributes) {
    for (const [name, value] of Object.entries(attributes))
        element.setAttribute(name, String(value));
    return element;
}

/**
 * @param {string} selector
 * @param {() => void} action
 * @param {...Child} children
 */
function button(selector, action, ...children) {
    const element = el(selector, ...children);
    element.addEventListener('click', action);
    return element;
}

/**
 * Its content is made when it is first opened.
 * @param {HTMLElement} summary
 * @param {() => Child[]} content
 * @param {boolean} open
 */
function disclosure(summary, content, open) {
    const details = document.createElement('details');
    const fill = () =>
        details.children.length > 1 || details.append(el('div.inside', ...content()));
    details.append(summary);
    details.addEventListener('toggle', fill);
    details.open = open;
    if (open) fill();
    return details;
}

/**
 * What may scroll must be within the keyboard's reach.
 * @param {string} label
 * @param {HTMLElement} element
 */
function scrollable(label, element) {
    return having(element, {tabindex: 0, role: 'group', 'aria-label': label});
}

const numbers = new Intl.NumberFormat('en');

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${numbers.format(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} ms */
function duration(ms) {
    const seconds = Math.floor(ms / 1000), minutes = Math.floor(seconds / 60);
    if (seconds < 60) return seconds < 1 ? `${ms}ms` : `${Math.floor(ms / 100) / 10}s`;
    return minutes < 60 ? `${minutes}m ${seconds % 60}s` :
                          `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** @param {string} status A verdict, or the state of a trial or of a contract's case. */
function badge(status) {
    return having(el('span', status), {class: `badge ${status}`});
}

/**
 * @param {Counts|null} counts null if no delivery check counted anything.
 * @param {number} oldestPendingMs
 * @param {boolean} broken If not, the promise allowed what was counted.
 */
function tiles(counts, oldestPendingMs, broken, extent = 'over all trials') {
    /** @type {(label: string, value: string, hint: string, tone?: string|false) => Node} */
    const tile = (label, value, hint, tone) => el(
        `div.tile.${tone || 'plain'}`, el('dt', label), el('dd.value', value), el('dd.hint', hint));
    /** @type {(name: string, hint: string, tone?: string) => Node} */
    const count = (name, hint, tone) => counts ?
        tile(name.replace('_', ' '), numbers.format(counts[name]), hint, counts[name] > 0 && tone) :
        tile(name.replace('_', ' '), '–', 'no delivery check');
    return el(
        'dl.tiles', count('attempts', extent),
        count('duplicate_attempts', 'normal after a crash', 'again'),
        count('duplicate_effects', 'done more than once', broken ? 'fail' : 'again'),
        count('lost', 'never took effect', broken ? 'fail' : 'again'),
        tile(
            'oldest pending age', oldestPendingMs ? duration(oldestPendingMs) : '–',
            oldestPendingMs ? 'the longest wait' : 'none seen waiting'));
}

/** @param {string} command */
function replayBox(command) {
    const code = el('code', command);
    const copy = button('button', async () => {
        // Pages served over plain HTTP have no clipboard, and then the selection must do.
        getSelection()?.selectAllChildren(code);
        await navigator.clipboard?.writeText(command).then(
            () => copy.textContent = 'Copied', () => {});
    }, 'Copy');
    return el('div.replay', code, copy);
}

/** @param {Table} table */
function tableOf(table) {
    const head = el('tr', ...table.columns.map(name => having(el('th', name), {scope: 'col'})));
    const body = el('tbody');
    for (const row of table.rows)
        body.append(
            el('tr',
               ...row.map(
                   (cell, column) =>
                       el('td', table.columns[column] === 'status' ? badge(cell) : cell))));
    return el(
        'div', el('h4', table.title),
        scrollable(table.title, el('div.scroll', el('table.rows', el('thead', head), body))));
}
