// Filters the findings. Without this script the page shows them all.
(() => {
  const table = /** @type {?HTMLTableElement} */ (document.querySelector('.findings'));
  if (!table) return;
  const filter = /** @type {HTMLInputElement} */ (document.getElementById('filter'));
  const [kind, rule] = ['kind', 'rule'].map((id) => /** @type {HTMLSelectElement} */ (document.getElementById(id)));
  const [shown, more] = ['shown', 'more'].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));

  // The screen takes rows a page at a time, so that a long report stays quick. Print takes all that match.
  const page = 1000;
  let limit = page;
  let total = 0;
  const groups = [...table.tBodies].map((body) => {
    const [head, ...rows] = body.rows;
    return {
      body,
      rows: rows.map((row) => {
        const cells = [...row.cells].map((cell) => cell.textContent);
        total += Number(cells[4]);
        return { row, kind: cells[2], rule: cells[3], count: Number(cells[4]), text: [head.textContent, ...cells.slice(0, 4)].join(' ').toLowerCase() };
      }),
    };
  });

  /**
   * @param {HTMLElement} element
   * @param {boolean} matches whether it passes the filters
   * @param {boolean} later whether it is past the rows that the screen shows so far
   */
  function show(element, matches, later) {
    if (element.hidden === matches) element.hidden = !matches;
    element.classList.toggle('later', later);
  }

  function update() {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    let rows = 0;
    let values = 0;
    for (const group of groups) {
      const before = rows;
      for (const finding of group.rows) {
        const matches = (!kind.value || finding.kind === kind.value) && (!rule.value || finding.rule === rule.value)
          && words.every((word) => finding.text.includes(word));
        show(finding.row, matches, rows >= limit);
        if (matches) {
          rows += 1;
          values += finding.count;
        }
      }
      show(group.body, rows > before, before >= limit);
    }
    const filters = [words.join(' '), kind.value, rule.value].filter(Boolean);
    /** @param {number} n */
    const number = (n) => n.toLocaleString('en');
    shown.textContent = filters.length ? `${number(values)} of ${number(total)} findings match: ${filters.join(', ')}` : `All findings: ${number(total)}`;
    more.hidden = rows <= limit;
  }

  const restart = () => {
    limit = page;
    update();
  };
  filter.addEventListener('input', restart);
  kind.addEventListener('change', restart);
  rule.addEventListener('change', restart);
  more.addEventListener('click', () => {
    limit += page;
    update();
  });
  /** @type {HTMLElement} */ (document.querySelector('.filters')).hidden = false;
  update();
})();
