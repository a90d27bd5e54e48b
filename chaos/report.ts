const EXAMPLES = 5;

/** Each of these must never happen. */
const BREACHES = [
  'runs lost',
  'runs stuck',
  'runs with a wrong result',
  'writes sent twice',
  'writes never sent',
  'budgets passed',
  'ledger mismatches',
  'approvals stalled',
  'wrong answers to callers',
  'things half done',
  'servers that died unasked',
] as const;
type Breach = (typeof BREACHES)[number];

/** What one mode's trial found. */
export class Report {
  private readonly figures = new Map<string, number>();
  private readonly breaches = new Map<Breach, string[]>(BREACHES.map((breach) => [breach, []]));

  count(figure: string, amount = 1): void {
    this.figures.set(figure, (this.figures.get(figure) ?? 0) + amount);
  }

  breach(kind: Breach, detail: string): void {
    this.breaches.get(kind)?.push(`${new Date().toISOString().slice(11, 19)} ${detail}`);
  }

  get breached(): Breach[] {
    return BREACHES.filter((kind) => this.breaches.get(kind)?.length);
  }

  toString(): string {
    const row = (name: string, value: number) => `  ${name.padEnd(58)}${value.toLocaleString('en').padStart(10)}`;
    const figures = [...this.figures].sort().map(([name, value]) => row(name, value));
    const breaches = [...this.breaches].flatMap(([kind, found]) => [
      row(kind, found.length),
      ...found.slice(0, EXAMPLES).map((detail) => `    ! ${detail.slice(0, 400)}`),
    ]);
    return [...figures, '', ...breaches].join('\n');
  }
}
