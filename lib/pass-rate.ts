type Tally = { passed: number; total: number };

/** Rounded down, so that 100% is shown only when all have passed. */
export const passRateOf = ({ passed, total }: Tally) => `${Math.floor((1000 * passed) / Math.max(total, 1)) / 10}%`;

export const meets = ({ passed, total }: Tally, percent: number) => passed * 100 >= percent * total;
