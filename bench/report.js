const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const brief = (value) => Number(value.toPrecision(3));

/**
 * Each row has `rounds` of two figures. Its ratio is the second over the first: the median round's, with the range of
 * all. It should reach `must` and `aim` or, in a row that `isCost`, stay under them.
 */
export function report(title, rows) {
  const cells = rows.map(({ work, against, unit = "µs", rounds, must, aim, isCost }) => {
    const ratios = rounds.map(([first, second]) => second / first);
    const [ratio, figures] = [median(ratios), [0, 1].map((side) => brief(median(rounds.map((round) => round[side]))))];
    const verdict = (name, target) =>
      target ? `${name} ${target}×: ${(isCost ? ratio <= target : ratio >= target) ? "met" : "MISSED"}` : "";
    return [
      work,
      against,
      `${figures[0]} and ${figures[1]} ${unit}`,
      `${brief(ratio)}× (${brief(Math.min(...ratios))}–${brief(Math.max(...ratios))})`,
      verdict("must", must),
      verdict("aim", aim),
    ];
  });
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  console.log(`\n${title}`);
  for (const row of cells) console.log(`  ${row.map((cell, i) => cell.padEnd(widths[i])).join("  ")}`.trimEnd());
}
