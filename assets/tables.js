// The functions that tables' definitions name: readable numbers, their order, and a selection shared with the other views.
(() => {
  const { state, selection, run, complain } = window.walkscope;
  const CELL_MARGIN = 8;
  const followed = new WeakSet();
  const lastClicked = new WeakMap(); // by grid, the row at which a Shift-click's range begins

  // JSON has no infinity.
  const numeric = ({ data }, field) => ({ "∞": Infinity, "−∞": -Infinity })[data?.[field]] ?? data?.[field];

  function readable(value) {
    if (typeof value !== "number") return value ?? "";
    const size = Math.abs(value);
    if (size !== 0 && size !== Infinity && (size < 1e-4 || size >= 1e15)) {
      const [mantissa, exponent] = value.toExponential(2).split("e").map(Number);
      return `${readable(mantissa)}×10${String(exponent).replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻")}`;
    }
    const digits = size >= 1000 ? { maximumFractionDigits: 1 } : { maximumSignificantDigits: 4 };
    return value.toLocaleString("en-US", digits).replace("-", "−");
  }

  // Part of a number, at the edge of a table that scrolls sideways, would read as another number.
  function isCut({ api, column }) {
    const { left, right } = api.getHorizontalPixelRange();
    return column.getLeft() + CELL_MARGIN < left || column.getRight() - CELL_MARGIN > right;
  }

  // The grid reverses the answer for a falling order.
  function blanksLast(first, second, firstRow, secondRow, isFalling) {
    const blanks = (first === null) - (second === null);
    return blanks ? (isFalling ? -blanks : blanks) : (first > second) - (first < second);
  }

  // The filter and the order, from which the server finds the rows on screen.
  function shownBy(api) {
    const sorted = api.getColumnState().filter(({ sort }) => sort).sort((a, b) => a.sortIndex - b.sortIndex);
    return { filterModel: api.getFilterModel(), sortModel: sorted.map(({ colId, sort }) => ({ colId, sort })) };
  }

  const isChosen = ({ context, data }) => Boolean(context.select && data && state.get(context.select) === data.key);
  const isSelected = (row) =>
    isChosen(row) || Boolean(row.context.select === "node" && row.data && selection.nodes().has(Number(row.data.key)));

  const askForNodes = (context, request) =>
    run("shell.select_rows", { panel: context.panel, ...request }).catch(complain);

  function selectRow(click) {
    const { api, context, data, type, rowIndex, event } = click;
    if (!data || (type === "cellKeyDown" && event.key !== "Enter")) return;
    const from = lastClicked.get(api) ?? rowIndex;
    lastClicked.set(api, rowIndex);
    if (context.hasNodes && (event.shiftKey || event.ctrlKey || event.metaKey)) {
      getSelection().removeAllRanges();
      const places = event.shiftKey ? [Math.min(from, rowIndex), Math.max(from, rowIndex)] : [rowIndex, rowIndex];
      if (context.select === "node" && !event.shiftKey) selection.change([Number(data.key)], "toggle");
      else askForNodes(context, { shown: shownBy(api), places, how: "add" });
    } else if (context.select) {
      state.set({ [context.select]: isChosen(click) ? null : data.key });
      if (context.select === "node") selection.reveal();
    } else if (context.hasNodes) askForNodes(context, { key: data.key }).then(selection.reveal);
  }

  // Called for each row that is drawn. The grid's own first event can come before anything listens to it.
  function marksRow(row) {
    if (!followed.has(row.api)) follow(row);
    return isSelected(row);
  }

  function follow({ api, context }) {
    followed.add(api);
    const reveal = () => api.forEachNode((row) => isChosen({ context, data: row.data }) && api.ensureNodeVisible(row));
    // This applies the row classes again. Redrawing the rows would also pull the keyboard's focus back.
    const mark = () => api.getRenderedNodes().forEach((row) => row.data && row.updateData(row.data));
    const stops = [
      selection.subscribe(() => isLive() && context.select === "node" && mark()),
      state.subscribe((changed, source) => {
        if (!isLive() || !changed.includes(context.select)) return;
        mark();
        reveal();
        // A community or a link is selected wherever it is chosen: in this table, in a chart, or by a button.
        const key = state.get(context.select);
        const isOneChoice = !source && changed.length === 1 && context.hasNodes && context.select !== "node";
        if (isOneChoice && key) askForNodes(context, { key }).then(selection.reveal);
      }),
    ];
    function isLive() {
      if (api.isDestroyed()) stops.forEach((stop) => stop());
      return !api.isDestroyed();
    }
    api.addEventListener("modelUpdated", () => tellButtons(api, context));
    for (const change of ["bodyScroll", "gridSizeChanged", "columnResized"]) {
      api.addEventListener(change, ({ direction }) => direction === "vertical" || api.isDestroyed() || api.refreshCells());
    }
    setTimeout(() => {
      if (api.isDestroyed()) return;
      reveal();
      api.refreshCells();
      tellButtons(api, context);
    });
  }

  // The buttons above a table act on the rows that it shows.
  function tellButtons(api, { panel }) {
    const card = document.querySelector(`[data-panel="${panel}"]`);
    for (const button of card?.querySelectorAll("header [data-command]") ?? []) {
      button.dataset.arguments = JSON.stringify({ panel, shown: shownBy(api) });
    }
    const count = card?.querySelector(".row-count");
    if (count) count.dataset.shown = api.isAnyFilterPresent() ? `${readable(api.getDisplayedRowCount())} of ` : "";
  }

  window.dashAgGridFunctions = { numeric, readable, isCut, blanksLast, marksRow, selectRow };
})();
