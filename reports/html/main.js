// Puts the page together. The address names what is shown, `#SCENARIO/SCHEDULE`, so that a trial
// can be linked to and the browser's Back button works.
'use strict';

const WORST_FIRST = ['fail', 'inconclusive', 'pass'];
const COUNTED = [
    'expected', 'attempts', 'effects', 'duplicate_attempts', 'duplicate_effects', 'lost', 'phantom'
];

const ranked = [...report.scenarios].sort(
    (a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));
const stage = el('main');
const dialog = document.createElement('dialog');
/** @type {Shown|undefined} */
let shown;

/** @param {Scenario[]} scenarios */
function totalTiles(scenarios) {
    const all = scenarios.flatMap(({counts}) => Object.values(counts));
    const sums = COUNTED.map(name => [name, all.reduce((sum, counts) => sum + counts[name], 0)]);
    return tiles(
        all.length ? Object.fromEntries(sums) : null,
        scenarios.reduce((most, {oldestPendingMs}) => Math.max(most, oldestPendingMs), 0),
        scenarios.some(({violations}) => violations.length > 0));
}

function themeButton() {
    const {dataset} = document.documentElement;
    const isDark = () => dataset.theme ? dataset.theme === 'dark' :
                                         matchMedia('(prefers-color-scheme: dark)').matches;
    return button(
        'button.theme', () => dataset.theme = isDark() ? 'light' : 'dark', 'Light / dark');
}

function headline() {
    const [worst] = ranked, several = ranked.length > 1;
    if (report.verdict !== 'pass')
        return several ? `${worst.name}: ${worst.headline}` : worst.headline;
    if (report.partial)
        return 'Nothing broke in this shard. Merge the shards for a verdict on the whole.';
    return several ? 'Every scenario passed' : worst?.headline || 'Every check held in every trial';
}

function masthead() {
    const verdict = report.partial && report.verdict === 'pass' ? el('span.badge', 'partial') :
                                                                  badge(report.verdict);
    return el(
        'header.top', el('div.brand', el('span', 'crashwindow'), themeButton()),
        el('div.verdict', verdict, el('div', el('h1', headline()), el('p.dim', report.totals))),
        totalTiles(report.scenarios));
}

function scenarioList() {
    const items = ranked.map(
        scenario =>
            el('li',
               having(
                   el('a', badge(scenario.verdict), el('b', scenario.name),
                      el('span.dim', scenario.headline || scenario.effort)),
                   {href: `#${report.scenarios.indexOf(scenario)}`})));
    return having(el('nav.card', el('ul', ...items)), {'aria-label': 'Scenarios'});
}

/** @param {Scenario} scenario */
function evidence({counts, tables}) {
    const rows = Object.entries(counts).map(
        ([check, each]) => [check, ...COUNTED.map(name => numbers.format(each[name]))]);
    const columns = ['check', ...COUNTED.map(name => name.replace('_', ' '))];
    const parts = [
        ...tables.map(tableOf),
        rows.length > 0 && tableOf({title: 'Deliveries, summed over the trials', columns, rows}),

    ];
    return parts.some(Boolean) && el('section.card', el('h3', 'What was checked'), ...parts);
}

/** @param {Scenario} scenario */
function showScenario(scenario) {
    const address = `#${report.scenarios.indexOf(scenario)}`;
    const tree = treeOf(scenario.trials.map(trialOf));
    const open = (/** @type {string[]} */ faults) => {
        history.pushState(null, '', faults.length ? `${address}/${faults.join()}` : address);
        follow();
    };
    shown = {scenario, tree, open};
    const map = tree.below &&
        el('section.card', el('h3', 'Windows against faults'),
           el('p.dim', 'Each cell is a trial: click it, or use the arrow keys and Enter.',
              [...tree.below.values()].some(({below}) => below) &&
                  ' Trials with further faults are inside the cell of their first.'),
           faultMap(tree.below, fault => open([fault]), namesOf(scenario.windows)));
    // A contract's cases say more than the map does.
    const hasCases = scenario.tables.some(({columns}) => columns.includes('status'));
    const clean =
        scenario.clean && !scenario.violations.length && diagram('The clean run', scenario.clean);
    stage.replaceChildren(el(
        'div',
        el('div.title', el('h2', scenario.name),
           el('span.dim', `${scenario.file} · ${scenario.effort}`)),
        report.scenarios.length > 1 && totalTiles([scenario]),
        ...scenario.reasons.map(reason => el(`p.notice.${scenario.verdict}`, reason)),
        scenario.notes.length > 0 && el('ul.notes', ...scenario.notes.map(note => el('li', note))),
        ...scenario.violations.map(violationCard),
        ...hasCases ? [evidence(scenario), map] : [map, evidence(scenario)],
        clean && el('section.card.solo', clean)));
    for (const link of document.querySelectorAll('nav a'))
        link.setAttribute('aria-current', String(link.getAttribute('href') === address));
}

/** @param {number} violation */
function leaveFor(violation) {
    shown?.open([]);
    revealViolation(violation);
}

function follow() {
    const [, number, schedule] = location.hash.match(/^#(\d+)(?:\/(.+))?$/) ?? [];
    const scenario = report.scenarios[Number(number)] ?? ranked[0];
    if (scenario && scenario !== shown?.scenario) showScenario(scenario);
    const view = shown && schedule ? trialView(shown, schedule.split(','), leaveFor) : [];
    dialog.close();
    dialog.replaceChildren(el('div', ...view));
    if (view.length > 0) dialog.showModal();
}

having(dialog, {'aria-labelledby': 'trial-title'});
dialog.addEventListener('cancel', event => {
    event.preventDefault();
    shown?.open([]);
});
dialog.addEventListener('click', ({target}) => target === dialog && shown?.open([]));
addEventListener('hashchange', follow);
document.body.replaceChildren(
    el('div.page', masthead(), ranked.length > 1 && scenarioList(), stage), dialog);
follow();
