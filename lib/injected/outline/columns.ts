// The column that each cell of a table is in, so that a gap is written as a gap.

export const CELLS = "td, th, [role$=cell], [role$=header]";
const WIDEST_SPAN = 50;

const spanOf = (cell: Element, property: "colSpan" | "rowSpan", attribute: string): number =>
  cell instanceof HTMLTableCellElement ? cell[property] : Number(cell.getAttribute(attribute)) || 1;

export interface Row {
  /** For the row's next cell: how many columns lie between its start and that of the cell before. */
  advance(cell: Element): number;
}

/** Gives the function that begins a row. Rows must come in their order. */
export function columnCounter(): (row: Element) => Row {
  /** For each group of rows and each column: how many more rows a cell from above takes up. */
  const spans = new Map<Element | null, number[]>();
  return (row) => {
    const taken = (spans.get(row.parentElement) ?? []).map((rows) => rows - 1);
    spans.set(row.parentElement, taken);
    let [last, next] = [0, 0];
    return {
      advance(cell) {
        let column = next;
        while ((taken[column] ?? 0) > 0) column++;
        const steps = column - last;
        [last, next] = [column, column + Math.min(WIDEST_SPAN, spanOf(cell, "colSpan", "aria-colspan"))];
        // A span of 0 reaches to the end of the group.
        const rows = spanOf(cell, "rowSpan", "aria-rowspan") || Number.POSITIVE_INFINITY;
        if (rows > 1) for (let at = column; at < next; at++) taken[at] = rows;
        return steps;
      },
    };
  };
}
