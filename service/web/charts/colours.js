// A look for each fighter's line, which is his in every chart.

const GOLDEN_ANGLE = 137.508;
const DASHES = ["none", "6 3", "1 3.5"];
const HUES_TOLD_APART = 8;

/**
 * CSS variables for the fighter who joined as number `index`. No two get the same hue, and where hues come too close to
 * tell apart, the dashes differ.
 *
 * @param {number} index
 */
export const lookOf = (index) => ({
  "--hue": `oklch(var(--line-lightness) 0.15 ${((250 + index * GOLDEN_ANGLE) % 360).toFixed(1)})`,
  "--dashes": DASHES[Math.floor(index / HUES_TOLD_APART) % DASHES.length],
});
