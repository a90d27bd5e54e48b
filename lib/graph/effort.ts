/** Prices in units, beside the one unit of noting that a node reads another. A unit holds on to about 40 bytes. */
export const EFFORT = {
  /** One look at a node, a name or a port. */
  look: 1 / 25,
  /** A character of a carrier's config, which is compiled again for each node that it serves. */
  character: 1 / 4,
  /** An operator, a value or a name in an expression. */
  term: 8,
  problem: 200,
} as const;

class Exhausted extends Error {}

/** Each part of a workflow is within its own limit, yet the checks' work is their product: nodes times references, say. */
export class Effort {
  spent = 0;
  private most = Infinity;

  /** False if the work was broken off for want of units. */
  within(units: number, work: () => void): boolean {
    this.most = this.spent + units;
    try {
      work();
      return true;
    } catch (error) {
      if (error instanceof Exhausted) return false;
      throw error;
    } finally {
      this.most = Infinity;
    }
  }

  spend(units: number): void {
    this.spent += units;
    if (this.spent > this.most) throw new Exhausted();
  }

  look(count: number): void {
    this.spend(count * EFFORT.look);
  }
}
